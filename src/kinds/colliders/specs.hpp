// Checks collider descriptions, and turns them into the immutable parts that records share. Each
// function returns null, or false, after refusing through `check`.
#pragma once

#include <memory>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check);

/// Works as `makeSpec` does, but does not check that the material exists.
std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check);

/// Checks that a body of this type may have the collider.
bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check);

/// Returns whether the spec was made from this description, its user data aside.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc);

}  // namespace keel::detail
