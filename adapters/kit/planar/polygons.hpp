// Prepares a convex polygon for a solver that limits its corners, or that adds a skin to it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "keel/detail/flat_corner.hpp"
#include "keel/solver/memory.hpp"
#include "kit/planar/convex.hpp"

namespace keel::planar {

/// Slices off each corner that is nearly flat, and calls `emit` with those slivers. Box2D clips a
/// contact to one face, and beside such a corner it may choose the wrong one and find none.
template <class Emit>
void sliceFlatCorners(detail::Vector<Vec2>& corners, Emit emit) {
  for (std::size_t at = 0; at < corners.size() && corners.size() > 3;) {
    const std::array<Vec2, 3> sliver{corners[(at + corners.size() - 1) % corners.size()],
                                     corners[at], corners[(at + 1) % corners.size()]};
    const Vec2 before = sliver[1] - sliver[0];
    const Vec2 after = sliver[2] - sliver[1];
    if (detail::isFlatCorner(length(before), length(after), dot(before, after))) {
      emit(std::span<const Vec2>(sliver));
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(at));
    } else {
      ++at;
    }
  }
}

/// Calls `emit` with convex pieces of at most `MaxCorners` that tile the polygon, and uses up
/// `corners`. Caps are sliced off the outside, so no cut meets the outline squarely enough to snag
/// a body that slides along it.
template <std::size_t MaxCorners, class Emit>
void split(detail::Vector<Vec2>& corners, Emit emit) {
  static_assert(MaxCorners >= 3);
  sliceFlatCorners(corners, emit);
  while (corners.size() > MaxCorners) {
    const std::size_t count = corners.size();
    const std::size_t caps = std::max<std::size_t>(3, (count + MaxCorners - 2) / (MaxCorners - 1));
    corners.push_back(corners.front());
    for (std::size_t cap = 0; cap < caps; ++cap) {
      const std::size_t first = cap * count / caps;
      const std::size_t last = (cap + 1) * count / caps;
      if (last - first > 1) emit(std::span<const Vec2>(corners).subspan(first, last - first + 1));
      corners[cap] = corners[first];  // what is left is the polygon of the cuts
    }
    corners.resize(caps);
  }
  emit(std::span<const Vec2>(corners));
}

/// Calls `set(index, corner, normal)` for each corner of a piece and the edge that follows it, as
/// seen from outside `frame`. Returns the mean of the corners.
template <class Set>
Vec2 fill(std::span<const Vec2> corners, const Frame& frame, Set set) {
  Vec2 sum;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 next = corners[i + 1 == corners.size() ? 0 : i + 1];
    set(i, frame.toOuter(corners[i]), frame.rotate(outwardNormal(corners[i], next)));
    sum = sum + corners[i];
  }
  return frame.toOuter(sum * (1.0 / static_cast<double>(corners.size())));
}

/// Fills `corners` with the polygon's after moving every edge inward by one distance, which it
/// returns. That is `wanted`, or less if a corner would move further than `reach` or an edge would
/// lose more than half of its length.
///
/// The polygon keeps its normals and stays convex.
inline double inset(const Convex& polygon, double wanted, double reach,
                    detail::Vector<Vec2>& corners) {
  const std::size_t count = polygon.size();
  const auto after = [count](std::size_t i) { return i + 1 == count ? 0 : i + 1; };

  // First find how far each corner moves for a unit of inset.
  constexpr double kSharpest = 1e-12;  // keeps the tip of a needle finite
  corners.resize(count);
  Vec2 before = outwardNormal(polygon[count - 1], polygon[0]);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 normal = outwardNormal(polygon[i], polygon[after(i)]);
    const Vec2 bisector = before + normal;
    corners[i] = bisector * (-2 / std::max(dot(bisector, bisector), kSharpest * kSharpest));
    before = normal;
  }

  double distance = wanted;
  for (std::size_t i = 0; i < count; ++i) {
    const double speed = length(corners[i]);
    if (distance * speed > reach) distance = reach / speed;

    const Vec2 edge = polygon[after(i)] - polygon[i];
    const double shrinkage = dot(corners[i] - corners[after(i)], edge);
    if (2 * distance * shrinkage > dot(edge, edge)) distance = dot(edge, edge) / (2 * shrinkage);
  }

  for (std::size_t i = 0; i < count; ++i) corners[i] = polygon[i] + corners[i] * distance;
  return distance;
}

}  // namespace keel::planar
