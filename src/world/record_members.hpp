// The fields of the core's records, in declaration order. As for the public types, a change here
// is a new version of the stored formats.
#pragma once

#include "core/state.hpp"
#include "world/desc_members.hpp"

namespace keel::detail {

KEEL_MEMBERS(BodySettings, KEEL_MEMBER(type), KEEL_MEMBER(mass), KEEL_MEMBER(centerOfMass),
             KEEL_MEMBER(inertia), KEEL_MEMBER(linearDamping), KEEL_MEMBER(angularDamping),
             KEEL_MEMBER(gravityScale), KEEL_MEMBER(ccd), KEEL_MEMBER(ccdPredictionDistance),
             KEEL_MEMBER(lockTranslation), KEEL_MEMBER(lockRotation), KEEL_MEMBER(canSleep),
             KEEL_MEMBER(enabled));
KEEL_MEMBERS(MassProperties, KEEL_MEMBER(mass), KEEL_MEMBER(center), KEEL_MEMBER(moments),
             KEEL_MEMBER(axes));
KEEL_MEMBERS(Command, KEEL_MEMBER(id), KEEL_MEMBER(force), KEEL_MEMBER(torque),
             KEEL_MEMBER(impulse), KEEL_MEMBER(angularImpulse), KEEL_MEMBER(target),
             KEEL_MEMBER(sleep), KEEL_MEMBER(writeMass), KEEL_MEMBER(writeDamping),
             KEEL_MEMBER(writeGravityScale), KEEL_MEMBER(writeCcd));
KEEL_MEMBERS(GroundState, KEEL_MEMBER(ground), KEEL_MEMBER(toPoint), KEEL_MEMBER(normal),
             KEEL_MEMBER(velocity), KEEL_MEMBER(tread), KEEL_MEMBER(anchor), KEEL_MEMBER(dropping));
KEEL_MEMBERS(TickMove, KEEL_MEMBER(id), KEEL_MEMBER(start), KEEL_MEMBER(gameStart),
             KEEL_MEMBER(carrier));
KEEL_MEMBERS(Pair, KEEL_MEMBER(a), KEEL_MEMBER(b));
KEEL_MEMBERS(Party, KEEL_MEMBER(body), KEEL_MEMBER(collider), KEEL_LABEL(bodyUserData),
             KEEL_LABEL(colliderUserData));
KEEL_MEMBERS(IdCounters, KEEL_MEMBER(serial), KEEL_MEMBER(freeSlots));
KEEL_MEMBERS(SerialSet::Word, KEEL_MEMBER(index), KEEL_MEMBER(bits));

}  // namespace keel::detail
