// Turns a motor's target position into the speed that the solver is given. Solvers' own position
// motors are springs, which sag under load.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Returns a speed that closes part of `gap` in a step, and that the motor could stop from before
/// it arrives.
float steer(const World& world, const JointRecord& joint, float gap, float dt);

}  // namespace keel::detail
