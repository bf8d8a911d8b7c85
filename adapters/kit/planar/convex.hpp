// Exact tests between rounded convex polygons, which is what every 2D solid and segment is. They
// do not iterate, allocate or touch shared state.
//
// Each test works in the frame of its `target`, and answers in that frame.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "keel/shapes.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::planar {

/// The points that lie within `radius()` of a point, a segment or a counter-clockwise convex
/// polygon.
class Convex {
 public:
  /// Takes a circle, rectangle, capsule or polygon. A polygon's points are borrowed.
  explicit Convex(const Shape& solid);

  /// Makes a segment.
  Convex(Vec2 from, Vec2 to) : inline_{from, to}, size_(2) {}

  std::size_t size() const { return size_; }
  double radius() const { return radius_; }
  Vec2 operator[](std::size_t i) const {
    return borrowed_ != nullptr ? toVec2(borrowed_[i]) : inline_[i];
  }

 private:
  std::array<Vec2, 4> inline_{};
  const Vec3* borrowed_{};
  std::size_t size_{1};
  double radius_{};
};

/// A shape and its frame, given in some outer frame.
struct Placed {
  const Convex& shape;
  Frame frame;

  std::size_t size() const { return shape.size(); }
  Vec2 operator[](std::size_t i) const { return frame.toOuter(shape[i]); }
};

struct Bounds {
  Vec2 lower{}, upper{};
};

/// A distance to a target, and the unit normal that points out of the target there.
struct Approach {
  double distance{};
  Vec2 normal{};
};

Bounds boundsOf(const Placed& placed);

/// Whether the point is inside the target or on its outline.
bool contains(const Convex& target, Vec2 point);

/// The gap between the two shapes, or minus the length of the shortest move that parts them.
Approach separation(const Convex& target, const Placed& other);

/// Where a ray that starts outside enters the target. `direction` is unit length.
std::optional<Approach> castRay(const Convex& target, Vec2 origin, Vec2 direction);

/// How far a shape that starts outside moves before it touches the target.
std::optional<Approach> castShape(const Convex& target, const Placed& moving, Vec2 direction);

/// The point of the target that faces `other` along `normal`: between two flat faces, the middle
/// of the part that they share.
Vec2 facingPoint(const Convex& target, const Placed& other, Vec2 normal);

/// The normal of the target's face at `point`, which is touched along `normal`. At a corner it is
/// that of the face that looks most towards `preferred`.
Vec2 faceNormal(const Convex& target, Vec2 point, Vec2 normal, Vec2 preferred);

}  // namespace keel::planar
