// The fields of the core's records, in declaration order.
#pragma once

#include "state/desc_members.hpp"
#include "world/state.hpp"

namespace keel::detail {

KEEL_MEMBERS(BodySettings, KEEL_MEMBER(type), KEEL_MEMBER(mass), KEEL_MEMBER(centerOfMass),
             KEEL_MEMBER(inertia), KEEL_MEMBER(linearDamping), KEEL_MEMBER(angularDamping),
             KEEL_MEMBER(gravityScale), KEEL_MEMBER(ccd), KEEL_MEMBER(ccdPredictionDistance),
             KEEL_MEMBER(lockTranslation), KEEL_MEMBER(lockRotation), KEEL_MEMBER(canSleep),
             KEEL_MEMBER(enabled));

}  // namespace keel::detail
