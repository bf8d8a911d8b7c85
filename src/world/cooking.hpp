// Doing the slow part of adding a large shape ahead of time.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Prepares a shape for the core and the solver. It reads only what is fixed when a world is made,
/// so it is safe on any thread.
Result<> cookShape(const World& world, const Shape& shape, Vec3 scale);

}  // namespace keel::detail
