// The fields of an image, in the order in which they are stored and compared. A change here is a
// new version of the stored formats.
#pragma once

#include "snapshot/image.hpp"
#include "world/record_members.hpp"

namespace keel::detail {

KEEL_MEMBERS(Units, KEEL_MEMBER(metersPerLength), KEEL_MEMBER(kilogramsPerMass));
KEEL_MEMBERS(SimulationPlane, KEEL_MEMBER(origin), KEEL_MEMBER(normal), KEEL_MEMBER(xAxis));
KEEL_MEMBERS(Sleeping, KEEL_MEMBER(enabled), KEEL_MEMBER(linearThreshold),
             KEEL_MEMBER(angularThreshold), KEEL_MEMBER(seconds));
KEEL_MEMBERS(Configuration, KEEL_MEMBER(dimension), KEEL_MEMBER(units), KEEL_LABEL(plane),
             KEEL_MEMBER(adapter), KEEL_MEMBER(adapterVersion), KEEL_MEMBER(sleeping),
             KEEL_MEMBER(destroyBelowHeight), KEEL_MEMBER(bounceThreshold),
             KEEL_MEMBER(solverIterations));

KEEL_MEMBERS(Origin, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z));
KEEL_MEMBERS(SavedMaterial, KEEL_MEMBER(id), KEEL_FLATTENED(desc));
KEEL_MEMBERS(SavedBody, KEEL_MEMBER(id), KEEL_LABEL(name), KEEL_MEMBER(position),
             KEEL_MEMBER(rotation), KEEL_MEMBER(linearVelocity), KEEL_MEMBER(angularVelocity),
             KEEL_MEMBER(siPosition), KEEL_MEMBER(siLinearVelocity), KEEL_MEMBER(sleeping),
             KEEL_MEMBER(reportedSleeping), KEEL_FLATTENED(settings), KEEL_MEMBER(massProperties),
             KEEL_MEMBER(ignoredBodies), KEEL_LABEL(userData));
KEEL_MEMBERS(SavedCollider, KEEL_MEMBER(id), KEEL_MEMBER(body), KEEL_FLATTENED(desc));
KEEL_MEMBERS(SavedJoint, KEEL_MEMBER(id), KEEL_FLATTENED(desc), KEEL_MEMBER(nearAngle),
             KEEL_MEMBER(nearLimit));
KEEL_MEMBERS(SavedField, KEEL_MEMBER(id), KEEL_FLATTENED(desc), KEEL_MEMBER(editedFor));
KEEL_MEMBERS(SavedCharacter, KEEL_MEMBER(id), KEEL_MEMBER(body), KEEL_FLATTENED(desc),
             KEEL_MEMBER(groundState));
KEEL_MEMBERS(SavedActivity, KEEL_MEMBER(id), KEEL_MEMBER(turned), KEEL_MEMBER(mustPublish),
             KEEL_MEMBER(teleported));
KEEL_MEMBERS(Image, KEEL_MEMBER(bodies), KEEL_MEMBER(colliders), KEEL_MEMBER(joints),
             KEEL_MEMBER(materials), KEEL_MEMBER(fields), KEEL_MEMBER(characters),
             KEEL_MEMBER(commands), KEEL_MEMBER(tickMoves), KEEL_MEMBER(contacts),
             KEEL_MEMBER(triggers), KEEL_MEMBER(active), KEEL_MEMBER(edited),
             KEEL_MEMBER(removedColliders), KEEL_MEMBER(fallen), KEEL_MEMBER(brokenJoints),
             KEEL_MEMBER(gravity), KEEL_MEMBER(siGravity), KEEL_MEMBER(origin),
             KEEL_MEMBER(stepCount), KEEL_MEMBER(time), KEEL_MEMBER(lastDt),
             KEEL_MEMBER(geometryRevision), KEEL_MEMBER(bodyIds), KEEL_MEMBER(colliderIds),
             KEEL_MEMBER(jointIds), KEEL_MEMBER(materialIds), KEEL_MEMBER(fieldIds),
             KEEL_MEMBER(characterIds), KEEL_MEMBER(options), KEEL_LABEL(stateHash));

}  // namespace keel::detail
