// Takes the solver's results into the core's state, and builds the moved list.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Makes active every body that the solver woke, and finds those whose state it ruined.
void admitSolvedBodies(World& world);
void publishMovedBodies(World& world, float dt);

/// Stops and disables the bodies that `admitSolvedBodies` found ruined.
void setAsideNonFiniteBodies(World& world, Checker& check);

}  // namespace keel::detail
