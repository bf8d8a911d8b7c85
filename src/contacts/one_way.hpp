// When a one-way collider is solid.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// The least cosine between a contact's normal and the solid side at which something can land.
inline constexpr float kLandingCosine = 0.5F;

/// Metres: solvers let resting bodies overlap this much.
inline constexpr float kRestingOverlap = 0.02F;

/// Of a one-way collider, in world space.
Vec3 solidSideOf(const World& world, const ColliderRecord& deck);

/// Whether `deck` holds `other`, which meets it at `point`. `normal` leaves the deck.
bool oneWayBlocks(const World& world, const ColliderRecord& deck, const ColliderRecord& other,
                  Vec3 point, Vec3 normal);

}  // namespace keel::detail
