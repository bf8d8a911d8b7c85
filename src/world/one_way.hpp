// When a one-way collider is solid.
#pragma once

#include "world/world.hpp"

namespace keel::detail {

/// Whether `deck` holds `other`, which meets it at `point`. `normal` leaves the deck.
bool holds(const World& world, const ColliderRecord& deck, const ColliderRecord& other, Vec3 point,
           Vec3 normal);

}  // namespace keel::detail
