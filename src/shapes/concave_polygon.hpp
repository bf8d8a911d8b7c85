// Checks the outline of a concave polygon, and cuts it into convex parts. Both take time up to the
// square of its number of corners.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "keel/shapes.hpp"

namespace keel::detail {

/// Returns two edges of a closed outline that cross or touch, each as the index of its first
/// corner.
std::optional<std::array<std::size_t, 2>> findCrossing(std::span<const Vec3> ring);

/// Returns strictly convex polygons of at most 8 corners that tile a simple, counter-clockwise
/// outline. They have no corners but its own. Returns none if rounding leaves it no way to be cut.
std::vector<Shape> cutIntoConvexParts(std::span<const Vec3> ring);

}  // namespace keel::detail
