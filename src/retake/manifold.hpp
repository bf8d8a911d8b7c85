// The points at which two convex pieces meet.
#pragma once

#include <array>
#include <cstddef>

#include "shapes/piece.hpp"

namespace keel::detail {

struct Manifold {
  struct Point {
    Vec3 position;  ///< On the first piece.
    float gap;
  };

  const Point* begin() const { return points.data(); }
  const Point* end() const { return points.data() + count; }

  std::array<Point, 16> points{};
  std::size_t count{};
};

/// Gathers the points of pieces that lie in one plane, and keeps the outermost and the nearest.
class Patch {
 public:
  Patch(Vec3 normal, Dimension dimension);

  void add(Manifold::Point point);
  Manifold points() const;

 private:
  std::array<Vec3, 8> outwards_{};
  std::size_t directions_{};
  std::array<Manifold::Point, 9> kept_{};  // the farthest in each direction, and the nearest
  bool empty_{true};
};

/// Returns the corners of the part that two facets share, seen along `normal`, which points from
/// `other` to `own`. It is empty where they share no more than a point.
Manifold sharedBy(const Facet& own, const Facet& other, Vec3 normal);

}  // namespace keel::detail
