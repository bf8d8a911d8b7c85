// When a one-way collider is solid.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// The least cosine between a contact's normal and the solid side at which something can land.
inline constexpr float kLandingCosine = 0.5F;

/// How far solvers let resting bodies overlap, in metres.
inline constexpr float kRestingOverlap = 0.02F;

/// Returns the unit normal of a one-way collider's solid side, in world space.
Vec3 solidSideOf(const World& world, const ColliderRecord& deck);

/// Returns whether the one-way collider `deck` blocks `other`, which meets it at `point`. `normal`
/// points away from the deck.
bool oneWayBlocks(const World& world, const ColliderRecord& deck, const ColliderRecord& other,
                  Vec3 point, Vec3 normal);

}  // namespace keel::detail
