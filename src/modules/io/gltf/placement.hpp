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

  /// The determinant is negative if the map mirrors, and 0 if it flattens.
  float determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
  std::optional<Affine> inverted() const;
};

/// A transform that applies `stretch` first, and then `pose`.
struct Placement {
  Pose pose{};
  Affine stretch{};  ///< A linear map, which is only a scale unless there is shear.

  /// Decomposes a map. For a mirrored map, the scale keeps the `signs` where it can.
  static Placement of(const Affine& map, Vec3 signs = {1, 1, 1});

  Affine map() const;
  Vec3 scale() const { return {stretch.axes[0].x, stretch.axes[1].y, stretch.axes[2].z}; }
  Vec3 signs() const;
  bool sheared() const;

  /// Whether the scale is zero on every axis, which turns a node off.
  bool hasZeroScale() const { return scale() == Vec3{}; }

  /// Composes this transform with a child's. Under a parent with no shear or uneven scale, the
  /// child's stretch is multiplied directly, so no bits are lost to a new decomposition.
  Placement operator*(const Placement& child) const;
};

struct Thinness {
  Vec3 across;  ///< The unit direction in which the points spread least.
  float width;
};

/// Measures a set of one or more points along its thinnest direction.
Thinness thinnessOf(std::span<const Vec3> points);

inline Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

}  // namespace keel::io::detail::gltf
