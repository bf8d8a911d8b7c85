// A node's transform, split into the rigid part that a solver takes and the rest.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "keel/math.hpp"

namespace keel::io::detail::gltf {

/// Any affine map.
struct Affine {
  std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  Vec3 origin{};

  static Affine scaling(Vec3 scale);
  static Affine fromColumns(std::span<const float, 16> matrix);

  Vec3 operator*(Vec3 point) const {
    return origin + axes[0] * point.x + axes[1] * point.y + axes[2] * point.z;
  }
  Affine operator*(const Affine& first) const;

  /// Negative if it mirrors, and 0 if it flattens.
  float determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
  std::optional<Affine> inverted() const;
};

/// First `stretch`, and then `pose`.
struct Placement {
  Pose pose{};
  Affine stretch{};  ///< It keeps the origin, and is only a scale unless there is shear.

  /// Of a mirrored map, the scale keeps the `signs` where it can.
  static Placement of(const Affine& map, Vec3 signs = {1, 1, 1});

  Affine map() const;
  Vec3 scale() const { return {stretch.axes[0].x, stretch.axes[1].y, stretch.axes[2].z}; }
  Vec3 signs() const;
  bool sheared() const;

  /// Whether the scale is zero on every axis, which turns a node off.
  bool vanished() const { return scale() == Vec3{}; }

  /// A child's, in the frame that this is in. Under a plain parent it keeps every bit.
  Placement operator*(const Placement& child) const;
};

struct Thinness {
  Vec3 across;  ///< The direction in which they spread least, as a unit vector.
  float width;
};

/// Of one or more points.
Thinness thinnessOf(std::span<const Vec3> points);

inline Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

}  // namespace keel::io::detail::gltf
