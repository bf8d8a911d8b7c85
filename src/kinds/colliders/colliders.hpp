// The collider edits and checks that other kinds use too.
#pragma once

#include <memory>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Does the work of `updateCollider` for a collider that exists, without asking the kinds whether
/// they allow the edit.
void editCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

/// Tells the rest of the world of a collider that has just been put in the table.
void introduceCollider(World& world, ColliderId collider);

/// Takes a collider out of the table, keeping what its last events need.
void eraseCollider(World& world, ColliderId collider);

/// Tells the solver that the collider's contacts have new values, and wakes their bodies. `field`
/// is the one that was edited.
void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field);

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check);

bool checkMaterialsExist(const World& world, const State& state, const ColliderDesc& desc,
                         Checker& check);

/// Works as `makeSpec` does, but does not check that the materials exist.
std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check);

/// Checks that a body of this type may have the collider.
bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check);

/// Returns whether the spec was made from this description, its user data aside.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc);

}  // namespace keel::detail
