#include "retake/core_joints.hpp"

#include "joint_rows/rows.hpp"
#include "kinds/joints/joints.hpp"
#include "retake/gears.hpp"

namespace keel::detail {
namespace {

using jacobian::JointPose;
using jacobian::Rows;
using JointRow = jacobian::Row;

void addRange(JointRow row, Limits range, Rows& rows) {
  if (range.min == range.max) {
    row.value -= range.min;
    return rows.add(row);
  }
  rows.add(jacobian::atLeast(row, range.min));
  rows.add(jacobian::atMost(row, range.max));
}

void addWheel(const JointSpec& spec, const JointPose& pose, Rows& rows) {
  const WheelJoint& wheel = *spec.desc.kind.as<WheelJoint>();
  const Vec3 strut = pose.frameA * normalized(wheel.axis);
  const Vec3 ahead = pose.frameA * normalized(cross(wheel.axis, normalized(wheel.axle)));
  rows.add(jacobian::linearRow(pose, ahead));
  rows.add(jacobian::linearRow(pose, cross(strut, ahead)));

  // The axle keeps its angle to the strut, which is the camber.
  const Vec3 axle = pose.frameB * normalized(wheel.axle);
  rows.add(jacobian::angularRow(
      cross(axle, strut), dot(axle, strut) - dot(normalized(wheel.axle), normalized(wheel.axis))));
  if (spec.solver.limits) addRange(jacobian::linearRow(pose, strut), *spec.solver.limits, rows);
}

void addDistance(const JointSpec& spec, const JointPose& pose, Rows& rows) {
  const Limits range = *spec.solver.limits;
  if (range.max <= kShortestRod) return jacobian::lockPoint(pose, rows);
  const JointRow along = jacobian::pointRow(pose, jacobian::normalizedOr(pose.gap, {1, 0, 0}));
  if (range.min <= 0) return rows.add(jacobian::atMost(along, range.max));
  addRange(along, range, rows);
}

void addPulley(const JointSpec& spec, const JointPose& pose, Vec3 anchorA, Rows& rows) {
  const PulleyJoint& rope = *spec.desc.kind.as<PulleyJoint>();
  const float metres = spec.toSolver;
  const Vec3 sideA = rope.pulleyA * metres - anchorA;
  const Vec3 sideB = rope.pulleyB * metres - anchorA - pose.gap;
  const auto add = [&](float ofA, float ofB) {
    const Vec3 pullA = normalized(sideA) * ofA;
    const Vec3 pullB = normalized(sideB) * ofB;
    const float slack = *rope.length * metres - ofA * length(sideA) - ofB * length(sideB);
    rows.add({.linear = pullB,
              .angularA = cross(pullA, pose.armA),
              .angularB = cross(pose.armB, pullB),
              .value = slack,
              .kind = JointRow::Kind::Limit,
              .skew = -pullA - pullB});
  };
  add(1, rope.ratio);

  // The first row takes each side for a straight line that goes on through its pulley. These two
  // stop one body when the other arrives there.
  add(0, rope.ratio);
  add(1, 0);
}

}  // namespace

Rows rowsOf(const JointSpec& spec, const JointPose& pose, Vec3 anchorA, float reach,
            float tracked) {
  if (!spec.isCoreKind()) return jacobian::rowsOf(spec.solver, pose, tracked);
  Rows rows;
  if (spec.solver.type == JointType::Wheel) addWheel(spec, pose, rows);
  if (spec.solver.type == JointType::Distance) addDistance(spec, pose, rows);
  if (spec.solver.type == JointType::Pulley) addPulley(spec, pose, anchorA, rows);
  if (spec.solver.type == JointType::Gear) rows.add(gearRow(spec, pose, reach, tracked));
  return rows;
}

}  // namespace keel::detail
