// One shape's place in the frame of another, in doubles, so that two shapes far from the origin are
// measured as precisely as two that are near it.
#pragma once

#include <array>

#include "math/bounds.hpp"
#include "shapes/precise.hpp"

namespace keel::detail {

struct PreciseFrame {
  static PreciseFrame of(const Pose& pose) {
    const Precise axis{pose.rotation.x, pose.rotation.y, pose.rotation.z};
    const double w = pose.rotation.w;
    const auto turned = [&](const Precise& v) {
      return v + axis.cross(axis.cross(v) + v * w) * (2 / (axis.dot(axis) + w * w));
    };
    return {{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}, toPrecise(pose.position)};
  }

  Precise rotate(const Precise& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  Precise unrotate(const Precise& v) const {
    return {axes[0].dot(v), axes[1].dot(v), axes[2].dot(v)};
  }
  Precise place(const Precise& point) const { return origin + rotate(point); }

  /// Returns `other` as this frame sees it.
  PreciseFrame toInner(const PreciseFrame& other) const {
    return {{unrotate(other.axes[0]), unrotate(other.axes[1]), unrotate(other.axes[2])},
            unrotate(other.origin - origin)};
  }

  PreciseFrame movedBy(const Precise& shift) const { return {axes, origin + shift}; }

  /// Returns bounds that hold the placed ones, rounding included.
  Bounds place(const Bounds& bounds) const {
    const Vec3 half = bounds.halfExtents();
    const Vec3 center = toFloats(place(toPrecise(bounds.center())));
    const Vec3 reach = absolute(toFloats(axes[0] * half.x)) + absolute(toFloats(axes[1] * half.y)) +
                       absolute(toFloats(axes[2] * half.z));
    return grown({center - reach, center + reach},
                 static_cast<float>(roundingNoise(absolute(center) + reach)));
  }

  std::array<Precise, 3> axes;
  Precise origin;
};

}  // namespace keel::detail
