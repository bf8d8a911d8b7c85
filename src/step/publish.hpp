// Takes the solver's results into the core's state, and builds the moved list.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Makes active every body that the solver woke, and finds those whose state it ruined.
void activateSolvedBodies(World& world);
void publishMovedBodies(World& world, float dt);

/// Stops and disables the bodies that `activateSolvedBodies` found ruined.
void disableNonFiniteBodies(World& world, Checker& check);

}  // namespace keel::detail
