// One convex piece of a prepared shape: all of a convex solid, a part of a concave one, a mesh's
// triangle or an outline's segment.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "keel/options.hpp"
#include "keel/solver/records.hpp"
#include "math/bounds.hpp"
#include "shapes/precise.hpp"

namespace keel::detail {

/// The side that a piece turns towards some direction: the points within `radius` of a point, a
/// segment or a convex polygon.
struct Facet {
  std::array<Vec3, 8> corners{};
  std::size_t count{};
  float radius{};
};

class Piece {
 public:
  /// `index` is as `SolverHit::triangle` gives it. The shape must outlive the piece.
  explicit Piece(const SolverShape& shape, std::uint32_t index = 0);

  // In these two, `pose` places the shape, and the unit `direction` is in the same space as it.

  /// Returns how far the piece reaches along the direction, from the position of `pose`.
  float extent(const Pose& pose, Vec3 direction) const;

  /// Returns the face or the edge that is within 3 degrees of square to the direction, or else the
  /// farthest point.
  /// With a `tilt`, in radians, it takes in the corners of a face that is turned away by that much.
  Facet facet(const Pose& pose, Vec3 direction, Dimension dimension, float tilt = 0) const;

  // The rest are in the shape's own frame. A piece is the points within `rounding` of its core.

  float rounding() const;

  /// Returns a point of the core that is farthest along a direction of any length.
  Precise support(const Precise& direction) const;

  Bounds bounds() const;

  /// Returns the normal of a piece that is solid from one side, and zero for any other piece.
  Vec3 front() const;

 private:
  Vec3 farthestCorner(Vec3 direction, Vec3 untilted) const;

  const Shape* shape_;
  std::array<Vec3, 3> corners_{};  // of a hollow shape's piece; a segment repeats one
  float frontSign_{1};             // -1 if they are clockwise from its solid side
};

/// Returns a unit vector that is square to a unit one. It is in the XY plane if that one is.
Vec3 acrossOf(Vec3 unit);

}  // namespace keel::detail
