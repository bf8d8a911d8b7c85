// Takes the solver's results into the core's state, and builds the moved list.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Activates every body that the solver woke, and lists in `Scratch::nonFinite` those whose solved
/// motion is not finite or is impossibly large.
void activateSolvedBodies(World& world);
void publishMovedBodies(World& world, float dt);

/// Stops and disables the bodies in `Scratch::nonFinite`, and warns of those that the solver put
/// back.
void disableNonFiniteBodies(World& world, Checker& check);

}  // namespace keel::detail
