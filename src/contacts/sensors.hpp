// Keeps the sensor tree in step with the state that it is derived from.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Updates the collider's bounds in the sensor tree if it is an enabled sensor, and otherwise
/// removes it from the tree.
void indexSensor(World& world, const ColliderRecord& collider);

}  // namespace keel::detail
