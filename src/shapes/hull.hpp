// The convex hull of points in 3D.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "keel/math.hpp"

namespace keel::detail {

/// A convex hull, as indices into the points that it was built from.
struct Hull {
  /// The corners, in ascending order. A point inside a face or an edge is not a corner.
  std::vector<std::uint32_t> corners;

  /// A closed surface, counter-clockwise from outside. It may use points that are not corners.
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Builds the hull of finite points. The result is accurate to two millionths of their extent on
/// each axis, and empty if at that precision they lie in one plane.
Hull buildHull(std::span<const Vec3> points);

}  // namespace keel::detail
