#include "rows.hpp"

#include <algorithm>

#include "general_rows.hpp"

namespace keel::jolt {
namespace {

using Rule = Row::Rule;

Row atLeast(const Row& row, float least) {
  return {row.linear, row.angularA, row.angularB, row.value - least, Rule::Stop};
}

Row atMost(const Row& row, float most) {
  return {-row.linear, -row.angularA, -row.angularB, most - row.value, Rule::Stop};
}

void holdPoint(const Stance& stance, Rows& rows) {
  for (const JPH::Vec3 axis : {JPH::Vec3::sAxisX(), JPH::Vec3::sAxisY(), JPH::Vec3::sAxisZ()}) {
    rows.push_back(
        {axis, stance.armA.Cross(axis), stance.armB.Cross(axis), stance.gap.Dot(axis), Rule::Hold});
  }
}

void holdRotation(const Stance& stance, Rows& rows) {
  const JPH::Vec3 error =
      2 * (stance.frameB * stance.frameA.Conjugated()).EnsureWPositive().GetXYZ();
  for (const JPH::Vec3 axis : {JPH::Vec3::sAxisX(), JPH::Vec3::sAxisY(), JPH::Vec3::sAxisZ()}) {
    rows.push_back(turning(axis, error.Dot(axis)));
  }
}

// `axis` is X or Z, in both frames.
void holdAxis(const Stance& stance, JPH::Vec3Arg axis, Rows& rows) {
  const JPH::Vec3 onA = stance.frameA * axis;
  const JPH::Vec3 error = onA.Cross(stance.frameB * axis);
  const JPH::Vec3 first = stance.frameA.RotateAxisY();
  for (const JPH::Vec3 across : {first, onA.Cross(first)}) {
    rows.push_back(turning(across, error.Dot(across)));
  }
}

// Within half a turn of 0.
float angleAbout(const Stance& stance, JPH::Vec3Arg axis) {
  const JPH::Quat relative = (stance.frameA.Conjugated() * stance.frameB).EnsureWPositive();
  return relative.GetRotationAngle(axis);
}

void limit(const SolverJoint& joint, const Row& freedom, Rows& rows) {
  if (!joint.limits) return;
  rows.push_back(atLeast(freedom, joint.limits->min));
  rows.push_back(atMost(freedom, joint.limits->max));
}

void driveAndLimit(const SolverJoint& joint, const Row& freedom, Rows& rows) {
  rows.push_back(freedom);
  limit(joint, freedom, rows);
}

void limitSwingAndTwist(const SolverJoint& joint, const Stance& stance, Rows& rows) {
  const JPH::Vec3 onA = stance.frameA.RotateAxisX();
  const JPH::Vec3 onB = stance.frameB.RotateAxisX();
  const float cone = joint.coneHalfAngle.value_or(kPi);
  if (cone < kLockedAngle) {
    holdAxis(stance, JPH::Vec3::sAxisX(), rows);
  } else if (cone < kPi) {
    const JPH::Vec3 outwards = onA.Cross(onB);
    const float swing = JPH::ATan2(outwards.Length(), onA.Dot(onB));
    rows.push_back(atMost(turning(outwards.NormalizedOr(JPH::Vec3::sZero()), swing), cone));
  }

  // Twist has no meaning where the two axes are opposed.
  constexpr float kNearlyOpposed = 0.1F;
  const JPH::Vec3 axis = (onA + onB) / std::max(1 + onA.Dot(onB), kNearlyOpposed);
  limit(joint, turning(axis, angleAbout(stance, JPH::Vec3::sAxisX())), rows);
}

}  // namespace

Row turning(JPH::Vec3Arg axis, float angle, Rule rule) {
  return {JPH::Vec3::sZero(), axis, axis, angle, rule};
}

Row moving(const Stance& stance, JPH::Vec3Arg direction, Rule rule) {
  return {direction, (stance.armA + stance.gap).Cross(direction), stance.armB.Cross(direction),
          stance.gap.Dot(direction), rule};
}

Rows rowsOf(const SolverJoint& joint, const Stance& stance) {
  Rows rows;
  switch (joint.type) {
    case JointType::Fixed:
      holdRotation(stance, rows);
      holdPoint(stance, rows);
      break;
    case JointType::Hinge: {
      const JPH::Vec3 axis = JPH::Vec3::sAxisZ();
      holdAxis(stance, axis, rows);
      holdPoint(stance, rows);
      driveAndLimit(joint, turning(stance.frameA * axis, angleAbout(stance, axis), Rule::Drive),
                    rows);
      break;
    }
    case JointType::Slider:
      holdRotation(stance, rows);
      rows.push_back(moving(stance, stance.frameA.RotateAxisY()));
      rows.push_back(moving(stance, stance.frameA.RotateAxisZ()));
      driveAndLimit(joint, moving(stance, stance.frameA.RotateAxisX(), Rule::Drive), rows);
      break;
    case JointType::Rope:
      rows.push_back(
          atMost(moving(stance, stance.gap.NormalizedOr(JPH::Vec3::sZero())), joint.length));
      break;
    case JointType::Spherical:
      holdPoint(stance, rows);
      limitSwingAndTwist(joint, stance, rows);
      break;
    case JointType::General: return generalRows(*joint.general, stance);
    case JointType::Spring: break;
  }
  return rows;
}

}  // namespace keel::jolt
