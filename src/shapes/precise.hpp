// Geometry in doubles, where the differences and products of floats lose next to nothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "keel/math.hpp"

namespace keel::detail {

template <class Number>
struct Vector3 {
  Number x{}, y{}, z{};

  bool operator==(const Vector3&) const = default;
  Vector3 operator+(const Vector3& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector3 operator*(Number factor) const { return {x * factor, y * factor, z * factor}; }
  Vector3 operator-() const { return {-x, -y, -z}; }
  Vector3 operator-(const Vector3& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Number dot(const Vector3& other) const { return x * other.x + y * other.y + z * other.z; }
  Number length() const { return std::sqrt(dot(*this)); }
  Number manhattan() const { return std::abs(x) + std::abs(y) + std::abs(z); }

  Vector3 cross(const Vector3& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }

  friend Number dot(const Vector3& a, const Vector3& b) { return a.dot(b); }
  friend Vector3 cross(const Vector3& a, const Vector3& b) { return a.cross(b); }
};

using Precise = Vector3<double>;

inline Precise toPrecise(Vec3 v) { return {v.x, v.y, v.z}; }

inline Vec3 toFloats(const Precise& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Returns the vector at unit length, or zero if it has no length.
inline Precise unitOf(const Precise& v) {
  const double size = v.length();
  return size > 0 ? v * (1 / size) : Precise{};
}

inline Precise between(Vec3 from, Vec3 to) {
  return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
}

/// Returns the normal on a triangle's counter-clockwise side, with a length of twice its area.
inline Precise areaNormal(Vec3 a, Vec3 b, Vec3 c) { return between(a, b).cross(between(a, c)); }

/// How far a few float operations may have moved a point from where it was meant to be.
inline double roundingNoise(Vec3 point) {
  const double largest = std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
  return largest * 4 * std::numeric_limits<float>::epsilon();
}

}  // namespace keel::detail
