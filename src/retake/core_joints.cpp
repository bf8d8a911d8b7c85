#include "retake/core_joints.hpp"

#include <algorithm>

#include "joint_rows/rows.hpp"
#include "kinds/joints/joints.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

using jacobian::JointPose;
using jacobian::Rows;
using JointRow = jacobian::Row;

Vec3 partAcross(Vec3 v, Vec3 axis) { return v - axis * dot(v, axis); }

// The row that measures the distance from A's anchor to B's along a direction that turns with B.
JointRow rowCarriedByB(const JointPose& pose, Vec3 direction) {
  return {direction, cross(pose.armA, direction), cross(pose.armB - pose.gap, direction)};
}

JointRow weightedSum(const JointRow& a, float ofA, const JointRow& b, float ofB) {
  return {a.linear * ofA + b.linear * ofB, a.angularA * ofA + b.angularA * ofB,
          a.angularB * ofA + b.angularB * ofB};
}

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

// A gear's wheels turn against the line between them, so they mesh on a carrier that itself turns.
// A wheel whose axle lies along that line has nothing but the world to turn against.
bool isOffAxle(Vec3 gap, Vec3 axle, float reach) {
  constexpr float kLeastShare = 0.05F;
  return length(partAcross(gap, axle)) > kLeastShare * reach;
}

JointRow meshRow(const GearJoint& gear, const JointPose& pose, float reach, float slip) {
  const Vec3 axleA = pose.frameA * normalized(gear.axisA);
  const Vec3 axleB = pose.frameB * normalized(gear.axisB);
  const auto roundabout = [&pose](Vec3 axle) {
    return cross(pose.gap, axle) / lengthSquared(partAcross(pose.gap, axle));
  };
  const bool offA = isOffAxle(pose.gap, axleA, reach);
  const bool offB = isOffAxle(pose.gap, axleB, reach);

  // Scaled by the radius of the first wheel, the row is the speed of one tooth past another.
  const float radius =
      (offA || offB ? std::max(length(pose.gap), reach) : 1) / (1 + std::abs(gear.ratio));
  JointRow row = weightedSum(
      offA ? jacobian::linearRow(pose, roundabout(axleA)) : JointRow{{}, -axleA, {}}, radius,
      offB ? rowCarriedByB(pose, roundabout(axleB)) : JointRow{{}, {}, axleB}, radius * gear.ratio);
  row.value = radius * slip;
  return row;
}

JointRow rackRow(const JointSpec& spec, const JointPose& pose, float slip) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  const float radius = gear.rack->radius * spec.toSolver;
  JointRow row =
      weightedSum(rowCarriedByB(pose, pose.frameB * normalized(gear.rack->axis)), -1,
                  jacobian::angularRow(pose.frameA * normalized(gear.axisA), 0), -radius);
  row.value = radius * slip;
  return row;
}

// Returns how far a wheel has turned about its axle against a direction, given in world space at
// both times.
float turnAgainst(Vec3 axle, Quat from, Quat to, Vec3 before, Vec3 after, Vec3 spun) {
  return jacobian::nearest(angleAbout(axle, inverse(to) * after, inverse(from) * before),
                           dot(spun, to * axle));
}

}  // namespace

float angleAbout(Vec3 axis, Vec3 from, Vec3 to) {
  return portable::atan2(dot(cross(from, to), axis), dot(partAcross(from, axis), to));
}

Rows rowsOf(const JointSpec& spec, const JointPose& pose, Vec3 anchorA, float reach,
            float tracked) {
  if (!spec.isCoreKind()) return jacobian::rowsOf(spec.solver, pose, tracked);
  Rows rows;
  if (spec.solver.type == JointType::Wheel) addWheel(spec, pose, rows);
  if (spec.solver.type == JointType::Distance) addDistance(spec, pose, rows);
  if (spec.solver.type == JointType::Pulley) addPulley(spec, pose, anchorA, rows);
  if (const auto* gear = spec.desc.kind.as<GearJoint>())
    rows.add(gear->rack ? rackRow(spec, pose, tracked) : meshRow(*gear, pose, reach, tracked));
  return rows;
}

float gearSlipBetween(const JointSpec& spec, const JointPose& from, const JointPose& to,
                      float reach, Vec3 spunA, Vec3 spunB) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  if (gear.rack) {
    const Vec3 axle = normalized(gear.axisA);
    const Vec3 along = normalized(gear.rack->axis);
    const float travel = dot(to.gap, to.frameB * along) - dot(from.gap, from.frameB * along);
    return turnAgainst(axle, from.frameA, to.frameA, from.frameB * acrossOf(axle),
                       to.frameB * acrossOf(axle), spunA - spunB) -
           travel / (gear.rack->radius * spec.toSolver);
  }
  const auto turnOf = [&](Vec3 axis, Quat before, Quat after, Vec3 spun) {
    const Vec3 axle = normalized(axis);
    if (isOffAxle(from.gap, before * axle, reach))
      return turnAgainst(axle, before, after, from.gap, to.gap, spun);
    return turnAgainst(axle, before, after, acrossOf(before * axle), acrossOf(before * axle), spun);
  };
  return turnOf(gear.axisA, from.frameA, to.frameA, spunA) +
         gear.ratio * turnOf(gear.axisB, from.frameB, to.frameB, spunB);
}

}  // namespace keel::detail
