// 3D vectors in single or double precision.
//
// Simulation results are pinned bit for bit, so the order of every operation here is fixed. It is
// the order that SIMD solvers use: unlike `keel::Vec3`, negation and `dot` never give -0.
#pragma once

#include <cmath>
#include <limits>

#include "keel/math.hpp"

namespace keel::kit {

template <class T>
struct Vector3 {
  using V = Vector3;

  T x{}, y{}, z{};

  bool operator==(const V&) const = default;
  friend V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend V operator-(V v) { return V{} - v; }
  friend V operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend V operator*(V v, T s) { return {v.x * s, v.y * s, v.z * s}; }
  friend V operator/(V v, T s) { return {v.x / s, v.y / s, v.z / s}; }
  friend V& operator+=(V& a, V b) { return a = a + b; }
  friend V& operator-=(V& a, V b) { return a = a - b; }
  friend T dot(V a, V b) { return T{} + a.x * b.x + a.y * b.y + a.z * b.z; }
  friend T length(V v) { return std::sqrt(dot(v, v)); }
  friend V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  /// Returns `v` at unit length, or `fallback` if `v` is too short to have a direction.
  friend V normalizedOr(V v, V fallback) {
    return dot(v, v) <= std::numeric_limits<T>::min() ? fallback : v / length(v);
  }
};

using Vec3f = Vector3<float>;
using Vec3d = Vector3<double>;

inline constexpr Vec3f kAxisX{1, 0, 0}, kAxisY{0, 1, 0}, kAxisZ{0, 0, 1};

/// Converts between any two of `Vec3`, `Vec3f` and `Vec3d`.
template <class To, class From>
To vectorCast(From v) {
  using T = decltype(To::x);
  return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
}

}  // namespace keel::kit
