// The few value types that cross the API. Right-handed, +Y up, radians, single precision.
#pragma once

#include <limits>

#include "keel/detail/inline.hpp"

namespace keel {

/// A point or a direction. In a 2D world write `{x, y}` and leave `z` at 0.
struct Vec3 {
  float x{}, y{}, z{};

  constexpr bool operator==(const Vec3&) const = default;
};

KEEL_INLINE constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
KEEL_INLINE constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
KEEL_INLINE constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
KEEL_INLINE constexpr Vec3 operator*(Vec3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
KEEL_INLINE constexpr Vec3 operator*(float s, Vec3 v) { return v * s; }
KEEL_INLINE constexpr Vec3 operator/(Vec3 v, float s) { return {v.x / s, v.y / s, v.z / s}; }
KEEL_INLINE constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
KEEL_INLINE constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
KEEL_INLINE constexpr Vec3& operator*=(Vec3& v, float s) { return v = v * s; }
KEEL_INLINE constexpr Vec3& operator/=(Vec3& v, float s) { return v = v / s; }

KEEL_INLINE constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KEEL_INLINE constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
KEEL_INLINE constexpr float lengthSquared(Vec3 v) { return dot(v, v); }
float length(Vec3 v);

/// `v` at unit length, however large or small it is. Zero stays zero.
Vec3 normalized(Vec3 v);

/// Interpolates linearly. Returns exactly `from` at 0 and exactly `to` at 1.
Vec3 lerp(Vec3 from, Vec3 to, float alpha);

/// A rotation, as a unit quaternion.
struct Quat {
  float x{}, y{}, z{}, w{1};

  /// Returns a counter-clockwise rotation about `axis`, which need not be unit length. A zero axis
  /// gives no rotation.
  static Quat fromAxisAngle(Vec3 axis, float radians);

  /// Returns a rotation about +Z, with `w >= 0`, as a 2D world uses.
  static Quat fromAngle(float radians);

  /// The angle of rotation about +Z, from -π to π.
  float angle() const;

  constexpr bool operator==(const Quat&) const = default;
};

/// Composes two rotations: `b` first, then `a`.
KEEL_INLINE constexpr Quat operator*(Quat a, Quat b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// `v` rotated by `q`.
KEEL_INLINE constexpr Vec3 operator*(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

KEEL_INLINE constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

/// `q` at unit length. A quaternion that is already unit within rounding is returned bit for bit.
Quat normalized(Quat q);

/// Interpolates along the shortest arc. Returns exactly `from` at 0 and exactly `to` at 1.
Quat slerp(Quat from, Quat to, float alpha);

/// The shortest rotation that takes `from` to `to`, in world space, as its axis times its angle.
/// Divided by a time, it is an angular velocity.
Vec3 rotationBetween(Quat from, Quat to);

/// Where something is and which way it faces.
struct Pose {
  Vec3 position{};
  Quat rotation{};

  constexpr bool operator==(const Pose&) const = default;
};

/// Transforms a point from the pose's local frame to the frame that the pose is given in.
KEEL_INLINE constexpr Vec3 operator*(const Pose& pose, Vec3 point) {
  return pose.position + pose.rotation * point;
}

KEEL_INLINE constexpr Pose operator*(const Pose& parent, const Pose& child) {
  return {parent * child.position, parent.rotation * child.rotation};
}

KEEL_INLINE constexpr Pose inverse(const Pose& pose) {
  const Quat back = inverse(pose.rotation);
  return {back * -pose.position, back};
}

/// `lerp` of the positions and `slerp` of the rotations.
Pose interpolate(const Pose& from, const Pose& to, float alpha);

/// An axis-aligned bounding box.
struct Aabb {
  Vec3 low{}, high{};

  constexpr bool operator==(const Aabb&) const = default;
};

/// A 3 by 3 matrix, indexed `m[row][column]`.
struct Mat3 {
  float m[3][3]{};

  constexpr bool operator==(const Mat3&) const = default;
};

inline constexpr float kPi = 3.14159265358979323846F;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Zero gravity for `WorldOptions::gravity`, where `{}` would mean the default.
inline constexpr Vec3 kNoGravity{};

}  // namespace keel
