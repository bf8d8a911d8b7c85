// The convex hull of points in 3D.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "keel/math.hpp"

namespace keel::detail {

/// In indices of the points that it was built from.
struct Hull {
  /// Ascending. A point inside a face or an edge is not a corner.
  std::vector<std::uint32_t> corners;

  /// A closed surface, counter-clockwise from outside. It may use points that are not corners.
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Right to two millionths of the points' extent on each axis, and empty if at that precision they
/// lie in one plane. They must be finite.
Hull buildHull(std::span<const Vec3> points);

}  // namespace keel::detail
