// Axis-aligned boxes.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "keel/math.hpp"

namespace keel::detail {

inline Vec3 lesser(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

inline Vec3 greater(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

inline Vec3 absolute(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

inline bool isFinite(Vec3 v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}
/// Multiplies two vectors component by component.
constexpr Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// An axis-aligned bounding box, which is empty by default.
struct Bounds {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  Vec3 center() const { return (low + high) * 0.5F; }
  Vec3 halfExtents() const { return (high - low) * 0.5F; }
};

inline Bounds merged(const Bounds& a, const Bounds& b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

inline Bounds merged(const Bounds& bounds, Vec3 point) { return merged(bounds, {point, point}); }

inline Bounds boundsOf(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds = merged(bounds, point);
  return bounds;
}

inline Bounds intersection(const Bounds& a, const Bounds& b) {
  return {greater(a.low, b.low), lesser(a.high, b.high)};
}

inline Bounds grown(const Bounds& bounds, float margin) {
  const Vec3 step{margin, margin, margin};
  return {bounds.low - step, bounds.high + step};
}

inline bool overlaps(const Bounds& a, const Bounds& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

inline bool contains(const Bounds& outer, const Bounds& inner) {
  return lesser(outer.low, inner.low) == outer.low && greater(outer.high, inner.high) == outer.high;
}

/// The bounds of `bounds` placed at `pose`.
inline Bounds transformed(const Bounds& bounds, const Pose& pose) {
  const Vec3 half = bounds.halfExtents();
  const Vec3 center = pose * bounds.center();
  const Vec3 reach = absolute(pose.rotation * Vec3{half.x, 0, 0}) +
                     absolute(pose.rotation * Vec3{0, half.y, 0}) +
                     absolute(pose.rotation * Vec3{0, 0, half.z});
  return {center - reach, center + reach};
}

}  // namespace keel::detail
