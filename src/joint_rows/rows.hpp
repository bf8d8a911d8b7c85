// What the rows of every kind of joint are built from.
#pragma once

#include <cmath>

#include "keel/detail/joint_rows.hpp"
#include "keel/portable_math.hpp"

namespace keel::detail::jacobian {

inline constexpr Vec3 kAxisX{1, 0, 0}, kAxisY{0, 1, 0}, kAxisZ{0, 0, 1};

inline Vec3 vectorPart(Quat q) { return {q.x, q.y, q.z}; }

/// Returns the rotation with `w >= 0`, which is the shorter way round.
inline Quat shortest(Quat q) { return std::signbit(q.w) ? Quat{-q.x, -q.y, -q.z, -q.w} : q; }

inline Vec3 normalizedOr(Vec3 v, Vec3 fallback) { return v == Vec3{} ? fallback : normalized(v); }

/// Returns the angle, moved by whole turns to be as near to `to` as it can.
inline float nearest(float angle, float to) {
  return std::abs(angle - to) <= kPi ? angle : to + std::remainder(angle - to, 2 * kPi);
}

inline Row angularRow(Vec3 axis, float angle, Row::Kind kind = Row::Kind::Lock) {
  return {{}, axis, axis, angle, kind};
}

/// The direction turns with body A, which therefore feels the row at B's anchor.
inline Row linearRow(const JointPose& pose, Vec3 direction, Row::Kind kind = Row::Kind::Lock) {
  return {direction, cross(pose.armA + pose.gap, direction), cross(pose.armB, direction),
          dot(pose.gap, direction), kind};
}

/// The row for a direction that is fixed in the world.
inline Row pointRow(const JointPose& pose, Vec3 direction) {
  return {direction, cross(pose.armA, direction), cross(pose.armB, direction),
          dot(pose.gap, direction)};
}

inline void lockPoint(const JointPose& pose, Rows& rows) {
  for (const Vec3 axis : {kAxisX, kAxisY, kAxisZ}) rows.add(pointRow(pose, axis));
}

inline Row atLeast(const Row& row, float least) {
  return {row.linear, row.angularA, row.angularB, row.value - least, Row::Kind::Limit};
}

inline Row atMost(const Row& row, float most) {
  return {-row.linear, -row.angularA, -row.angularB, most - row.value, Row::Kind::Limit};
}

void addGeneralRows(const SolverGeneralJoint& joint, const JointPose& pose, Rows& rows);

}  // namespace keel::detail::jacobian
