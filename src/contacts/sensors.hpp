// Keeps the sensor tree in step with the state that it is derived from.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Puts the collider where it now is if it is an enabled sensor, and otherwise takes it out.
void indexSensor(World& world, const ColliderRecord& collider);

}  // namespace keel::detail
