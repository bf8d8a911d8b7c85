// Edits of what a collider is like to touch.
#pragma once

#include "support/checker.hpp"
#include "world/world.hpp"

namespace keel::detail {

/// Tells the solver that the collider's contacts have new values, and wakes their bodies. `field`
/// is the one that was edited.
void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field);

}  // namespace keel::detail
