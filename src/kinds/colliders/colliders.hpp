// The collider edits that other kinds use too.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Does the work of `updateCollider` for a collider that exists, without asking the kinds whether
/// they allow the edit.
void editCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

/// Takes a collider out of the table, keeping what its last events need.
void eraseCollider(World& world, ColliderId collider);

/// Tells the solver that the collider's contacts have new values, and wakes their bodies. `field`
/// is the one that was edited.
void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field);

}  // namespace keel::detail
