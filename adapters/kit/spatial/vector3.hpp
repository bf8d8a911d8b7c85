// 3D vectors in single or double precision, and rotations of them.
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

inline Vec3f vectorPart(Quat q) { return {q.x, q.y, q.z}; }

inline Vec3f operator*(Quat q, Vec3f v) {
  const Vec3f across = cross(vectorPart(q), v);
  return v + (across * q.w + cross(vectorPart(q), across)) * 2;
}

/// The first column of the rotation's matrix. It equals `q * kAxisX` but for rounding.
inline Vec3f axisX(Quat q) {
  return vectorPart(q) * (2 * q.x) + Vec3f{q.w, q.z, -q.y} * (2 * q.w) - kAxisX;
}
inline Vec3f axisY(Quat q) {
  return vectorPart(q) * (2 * q.y) + Vec3f{-q.z, q.w, q.x} * (2 * q.w) - kAxisY;
}
inline Vec3f axisZ(Quat q) {
  return vectorPart(q) * (2 * q.z) + Vec3f{q.y, -q.x, q.w} * (2 * q.w) - kAxisZ;
}

/// Returns the rotation with `w >= 0`, which is the shorter way round.
inline Quat shortest(Quat q) { return std::signbit(q.w) ? Quat{-q.x, -q.y, -q.z, -q.w} : q; }

}  // namespace keel::kit
