#include "joint_rows/rows.hpp"

#include <algorithm>

namespace keel::detail::jacobian {
namespace {

struct RowBuilder {
  const SolverJoint& joint;
  const JointPose& pose;
  float nearAngle;
  Rows& rows;

  void lockRotation() const {
    const Vec3 error = vectorPart(shortest(pose.frameB * inverse(pose.frameA))) * 2;
    for (const Vec3 axis : {kAxisX, kAxisY, kAxisZ}) rows.add(angularRow(axis, dot(error, axis)));
  }

  // Keeps the two frames' copies of `axis`, which is X or Z, parallel.
  void lockAxis(Vec3 axis) const {
    const Vec3 onA = pose.frameA * axis;
    const Vec3 error = cross(onA, pose.frameB * axis);
    const Vec3 first = pose.frameA * kAxisY;
    for (const Vec3 across : {first, cross(onA, first)})
      rows.add(angularRow(across, dot(error, across)));
  }

  // The twist about `axis`, within half a turn of `nearAngle`.
  float angleAbout(Vec3 axis) const {
    const Quat relative = shortest(inverse(pose.frameA) * pose.frameB);
    return nearest(
        relative.w == 0 ? kPi : 2 * portable::atan(dot(vectorPart(relative), axis) / relative.w),
        nearAngle);
  }

  void limit(const Row& row) const {
    if (!joint.limits) return;
    rows.add(atLeast(row, joint.limits->min));
    rows.add(atMost(row, joint.limits->max));
  }

  void driveAndLimit(const Row& row) const {
    rows.add(row);
    limit(row);
  }

  void limitSwingAndTwist() const {
    const Vec3 onA = pose.frameA * kAxisX;
    const Vec3 onB = pose.frameB * kAxisX;
    const float cone = joint.coneHalfAngle.value_or(kPi);
    if (cone < kLockedAngle) {
      lockAxis(kAxisX);
    } else if (cone < kPi) {
      const Vec3 outwards = cross(onA, onB);
      const float swing = portable::atan2(length(outwards), dot(onA, onB));
      rows.add(atMost(angularRow(normalizedOr(outwards, {}), swing), cone));
    }

    // Twist has no meaning where the two axes are opposed.
    constexpr float kNearlyOpposed = 0.1F;
    const Vec3 axis = (onA + onB) / std::max(1 + dot(onA, onB), kNearlyOpposed);
    limit(angularRow(axis, angleAbout(kAxisX)));
  }
};

}  // namespace

Rows rowsOf(const SolverJoint& joint, const JointPose& pose, float nearAngle) {
  Rows rows;
  const RowBuilder build{joint, pose, nearAngle, rows};
  switch (joint.type) {
    case JointType::Fixed:
      build.lockRotation();
      lockPoint(pose, rows);
      break;
    case JointType::Hinge:
      build.lockAxis(kAxisZ);
      lockPoint(pose, rows);
      build.driveAndLimit(
          angularRow(pose.frameA * kAxisZ, build.angleAbout(kAxisZ), Row::Kind::Motor));
      break;
    case JointType::Slider:
      build.lockRotation();
      rows.add(linearRow(pose, pose.frameA * kAxisY));
      rows.add(linearRow(pose, pose.frameA * kAxisZ));
      build.driveAndLimit(linearRow(pose, pose.frameA * kAxisX, Row::Kind::Motor));
      break;
    case JointType::Rope:
      rows.add(atMost(linearRow(pose, normalizedOr(pose.gap, {})), joint.length));
      break;
    case JointType::Spherical:
      lockPoint(pose, rows);
      build.limitSwingAndTwist();
      break;
    case JointType::General: addGeneralRows(*joint.general, pose, rows); break;
    default: break;
  }
  return rows;
}

float errorOf(const Row& row, const SolverJoint& joint) {
  switch (row.kind) {
    case Row::Kind::Lock: return row.value;
    case Row::Kind::Motor: return 0;
    case Row::Kind::Limit: return std::min(row.value, 0.0F);
    case Row::Kind::Axis: break;
  }
  const JointAxis axis = axisAt(*joint.general, row);
  if (!axis.limits || axis.softness) return 0;
  return row.value - std::clamp(row.value, axis.limits->min, axis.limits->max);
}

}  // namespace keel::detail::jacobian
