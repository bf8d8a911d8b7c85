// Doing the slow part of adding a large shape ahead of time.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// It reads only what is fixed when a world is made, so it is safe on any thread.
Result<> cookShape(const World& world, const Shape& shape, Vec3 scale);

}  // namespace keel::detail
