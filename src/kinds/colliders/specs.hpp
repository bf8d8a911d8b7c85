// Checks descriptions, and turns them into the immutable parts that records share. Each function
// returns null, or false, after refusing through `check`.
#pragma once

#include <memory>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check);

/// The same, without looking for its material.
std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check);

/// Whether a body of this type may have the collider.
bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check);

/// Whether the spec was made from this description, its user data aside.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc);

}  // namespace keel::detail
