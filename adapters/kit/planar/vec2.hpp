// Plane vectors and frames in double precision, which still resolves a millimetre far from the
// origin.
#pragma once

#include <cmath>

#include "keel/math.hpp"

namespace keel::planar {

struct Vec2 {
  double x{}, y{};
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 v) { return {-v.x, -v.y}; }
constexpr Vec2 operator*(Vec2 v, double s) { return {v.x * s, v.y * s}; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 v) { return std::sqrt(dot(v, v)); }

/// Returns `v` at unit length. Zero stays zero.
inline Vec2 normalized(Vec2 v) {
  const double size = length(v);
  return size > 0 ? v * (1 / size) : v;
}

/// The unit normal on the outer side of a counter-clockwise outline's edge.
inline Vec2 outwardNormal(Vec2 from, Vec2 to) { return normalized({to.y - from.y, from.x - to.x}); }

constexpr Vec2 toVec2(Vec3 v) { return {v.x, v.y}; }
constexpr Vec3 toVec3(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), 0}; }

/// A rotation followed by a translation.
struct Frame {
  Vec2 origin{};
  double cos{1}, sin{};

  constexpr Vec2 rotate(Vec2 v) const { return {cos * v.x - sin * v.y, sin * v.x + cos * v.y}; }
  constexpr Vec2 unrotate(Vec2 v) const { return {cos * v.x + sin * v.y, cos * v.y - sin * v.x}; }
  constexpr Vec2 toOuter(Vec2 point) const { return origin + rotate(point); }
  constexpr Vec2 toInner(Vec2 point) const { return unrotate(point - origin); }

  /// A frame given inside this one, as seen from outside it.
  constexpr Frame toOuter(const Frame& inner) const {
    const Vec2 turn = rotate({inner.cos, inner.sin});
    return {toOuter(inner.origin), turn.x, turn.y};
  }
  constexpr Frame toInner(const Frame& outer) const {
    const Vec2 turn = unrotate({outer.cos, outer.sin});
    return {toInner(outer.origin), turn.x, turn.y};
  }
};

constexpr Frame toFrame(const Pose& pose) {
  const double z = pose.rotation.z;
  const double w = pose.rotation.w;
  const double norm = w * w + z * z;
  return {toVec2(pose.position), (w * w - z * z) / norm, 2 * w * z / norm};
}

}  // namespace keel::planar
