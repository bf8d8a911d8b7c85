// Directions that follow from which way is up.
#pragma once

#include <array>
#include <cmath>

#include "keel/math.hpp"

namespace keel::detail {

/// A direction of unit length, or zero where nothing is up.
struct Up {
  float heightOf(Vec3 v) const { return dot(v, axis); }
  Vec3 horizontal(Vec3 v) const { return v - axis * heightOf(v); }

  Vec3 axis{};
};

/// Returns the unit vector along an axis that is nearest to `v`. Y wins a tie.
inline Vec3 nearestAxis(Vec3 v) {
  const auto sign = [](float value) { return value < 0 ? -1.0F : 1.0F; };
  if (std::abs(v.y) >= std::abs(v.x) && std::abs(v.y) >= std::abs(v.z)) return {0, sign(v.y)};
  return std::abs(v.z) >= std::abs(v.x) ? Vec3{0, 0, sign(v.z)} : Vec3{sign(v.x), 0};
}

/// Returns the shortest turn from one unit vector to another. `across` is the axis if they are
/// opposed.
inline Quat shortestTurn(Vec3 from, Vec3 to, Vec3 across) {
  const Vec3 halfway = normalized(from + to);
  if (halfway == Vec3{}) return {across.x, across.y, across.z, 0};
  const Vec3 axis = cross(from, halfway);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(from, halfway)});
}

/// Returns the turn that takes +Y to `up`, which is along an axis. It keeps +X where it can, so a
/// view that is turned by it shows a world whose Y points down with X still to the right.
inline Quat turnFromY(Vec3 up) {
  constexpr float kHalfRoot = 0.70710678F;
  if (up.y != 0) return up.y > 0 ? Quat{} : Quat{1, 0, 0, 0};
  return {up.z * kHalfRoot, 0, -up.x * kHalfRoot, kHalfRoot};
}

/// Returns the coordinate of `point` on the axis of `up`, whichever way along it up is.
inline double coordinateOn(Vec3 up, const std::array<double, 3>& point) {
  return point[up.y != 0 ? 1 : up.x != 0 ? 0 : 2];
}

/// Returns whether `position`, in a frame whose origin is at `origin`, is below the coordinate
/// `limit` on the axis of `up`.
inline bool isBelow(Vec3 up, Vec3 position, const std::array<double, 3>& origin, float limit) {
  return dot(position, up) + (up.x + up.y + up.z) * (coordinateOn(up, origin) - limit) < 0;
}

}  // namespace keel::detail
