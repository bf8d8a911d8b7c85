// The steps of a collider's life that other parts of the world take too.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// `updateCollider`, for a collider that exists, without the rules for a character's.
void editCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

/// Takes a collider out of the table, keeping what its last events need.
void eraseCollider(World& world, ColliderId collider);

/// Tells the solver that the collider's contacts have new values, and wakes their bodies. `field`
/// is the one that was edited.
void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field);

}  // namespace keel::detail
