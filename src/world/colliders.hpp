// The steps that adding or removing a collider shares with adding or removing its body.
#pragma once

#include <span>

#include "support/checker.hpp"
#include "world/world.hpp"

namespace keel::detail {

/// Checks a description, and appends its record to `Scratch::newColliders` under the id that it
/// will get.
bool draftCollider(World& world, Checker& check, const BodyRecord& body, const ColliderDesc& desc,
                   Table<ColliderRecord>::Forecast& ids);

/// Adds a drafted collider to the table, once the solver has it.
void commitCollider(State& state, ColliderRecord collider);

/// `updateCollider`, for a collider that exists, without the rules for a character's.
void editCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

/// Takes a collider out of the table, keeping what its last events need.
void eraseCollider(World& world, ColliderId collider);

}  // namespace keel::detail
