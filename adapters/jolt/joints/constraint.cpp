#include "constraint.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "../convert.hpp"
#include "row_constraint.hpp"

namespace keel::jolt {
namespace {

JPH::Vec3 axisX(const Pose& frame) { return toJolt(frame.rotation).RotateAxisX(); }
JPH::Vec3 axisY(const Pose& frame) { return toJolt(frame.rotation).RotateAxisY(); }
JPH::Vec3 axisZ(const Pose& frame) { return toJolt(frame.rotation).RotateAxisZ(); }

void turn(Pose& frame, JPH::Vec3Arg axis, double angle) {
  const auto wrapped = static_cast<float>(std::remainder(angle, 2 * std::numbers::pi));
  frame.rotation = toKeel(toJolt(frame.rotation) * JPH::Quat::sRotation(axis, wrapped));
}

template <class Settings>
Settings between(const SolverJoint& joint) {
  Settings settings;
  settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  settings.mPoint1 = toJolt(joint.frameA.position);
  settings.mPoint2 = toJolt(joint.frameB.position);
  return settings;
}

// In its settings, Jolt asserts that the two differ.
template <class Constraint>
ConstraintRef limited(Constraint* constraint, const SolverJoint& joint) {
  if (joint.limits) constraint->SetLimits(joint.limits->min, joint.limits->max);
  return constraint;
}

ConstraintRef makeFixed(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::FixedConstraintSettings>(joint);
  settings.mAxisX1 = axisX(joint.frameA);
  settings.mAxisY1 = axisY(joint.frameA);
  settings.mAxisX2 = axisX(joint.frameB);
  settings.mAxisY2 = axisY(joint.frameB);
  return settings.Create(a, b);
}

ConstraintRef makeHinge(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::HingeConstraintSettings>(joint);
  settings.mHingeAxis1 = axisZ(joint.frameA);
  settings.mNormalAxis1 = axisX(joint.frameA);
  settings.mHingeAxis2 = axisZ(joint.frameB);
  settings.mNormalAxis2 = axisX(joint.frameB);
  return limited(new JPH::HingeConstraint(a, b, settings), joint);
}

ConstraintRef makeSlider(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::SliderConstraintSettings>(joint);
  settings.mSliderAxis1 = axisX(joint.frameA);
  settings.mNormalAxis1 = axisY(joint.frameA);
  settings.mSliderAxis2 = axisX(joint.frameB);
  settings.mNormalAxis2 = axisY(joint.frameB);
  return limited(new JPH::SliderConstraint(a, b, settings), joint);
}

ConstraintRef makeRope(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::DistanceConstraintSettings>(joint);
  settings.mMinDistance = 0;
  settings.mMaxDistance = joint.length;
  const JPH::Ref<JPH::DistanceConstraint> rope = new JPH::DistanceConstraint(a, b, settings);

  // Jolt 5.5 would prop up ends that coincide, and in its settings a negative length means another
  // thing.
  rope->SetDistance(-joint.length, joint.length);
  return rope.GetPtr();
}

// Jolt 5.5 takes a stiffness of 0 for a rigid rod. This one moves no mass that Keel allows, and its
// inverse is finite in the shortest step.
ConstraintRef makeSpring(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  constexpr float kSlack = 1e-22F;
  auto settings = between<JPH::DistanceConstraintSettings>(joint);
  settings.mMinDistance = settings.mMaxDistance = joint.length;
  settings.mLimitsSpringSettings = {JPH::ESpringMode::StiffnessAndDamping,
                                    std::max(joint.stiffness, kSlack), joint.damping};
  settings.mEnabled = joint.stiffness > 0 || joint.damping > 0;
  return settings.Create(a, b);
}

ConstraintRef makeSpherical(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  JPH::SwingTwistConstraintSettings settings;
  settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  settings.mPosition1 = toJolt(joint.frameA.position);
  settings.mTwistAxis1 = axisX(joint.frameA);
  settings.mPlaneAxis1 = axisZ(joint.frameA);
  settings.mPosition2 = toJolt(joint.frameB.position);
  settings.mTwistAxis2 = axisX(joint.frameB);
  settings.mPlaneAxis2 = axisZ(joint.frameB);
  settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = joint.coneHalfAngle.value_or(kPi);
  settings.mTwistMaxAngle = joint.limits ? joint.limits->max : kPi;
  settings.mTwistMinAngle = -settings.mTwistMaxAngle;
  return settings.Create(a, b);
}

bool isFree(const JPH::Body& body) {
  return body.IsDynamic() && body.GetMotionProperties()->GetAllowedDOFs() == JPH::EAllowedDOFs::All;
}

bool isLocked(const JPH::Body& body) { return body.IsDynamic() && !isFree(body); }

// Jolt 5.5's constraints ignore axis locks, so they divide by rounding errors or leave the joint
// loose. And they notice a limit only once it is passed, so a fast turn jumps a narrow gap between
// the two ends of a range. A spring is soft, which spares it both. They solve position and angle in
// turn, so on a long arm they sag, and a position motor diverges. Jolt's six-axis constraint has
// no soft angular limits, no radial ones, and only one gain in a drive.
bool needsRows(const SolverJoint& joint, const JPH::Body& a, const JPH::Body& b) {
  constexpr float kWidestHalfRange = 2;
  if (joint.type == JointType::Spring) return false;
  const bool holdsAngle = joint.type == JointType::Spherical ? joint.limits || joint.coneHalfAngle
                                                             : joint.type != JointType::Rope;
  return joint.type == JointType::General || isLocked(a) || isLocked(b) ||
         (holdsAngle && joint.longArm) ||
         (joint.type != JointType::Slider && joint.limits && joint.limits->max > kWidestHalfRange);
}

}  // namespace

SolverJoint seated(SolverJoint joint, Vec3 centerA, Vec3 centerB) {
  joint.frameA.position = joint.frameA.position - centerA;
  joint.frameB.position = joint.frameB.position - centerB;
  if (!joint.limits) return joint;

  const Limits range = *joint.limits;
  if (joint.type == JointType::Slider) {
    const float shift = std::clamp(0.0F, range.min, range.max);
    joint.frameA.position = joint.frameA.position + toKeel(axisX(joint.frameA) * shift);
    joint.limits = {range.min - shift, range.max - shift};
    return joint;
  }

  const double middle = (static_cast<double>(range.min) + range.max) / 2;
  const float half = (range.max - range.min) / 2;
  if (joint.type == JointType::Hinge) {
    turn(joint.frameA, JPH::Vec3::sAxisZ(), middle);
  } else {
    turn(joint.frameB, JPH::Vec3::sAxisX(), -middle);
  }
  joint.limits = half < kPi ? std::optional(Limits{-half, half}) : std::nullopt;
  return joint;
}

ConstraintRef makeConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  if (needsRows(joint, a, b)) return RowConstraint::make(joint, a, b);
  switch (joint.type) {
    case JointType::Hinge: return makeHinge(joint, a, b);
    case JointType::Slider: return makeSlider(joint, a, b);
    case JointType::Rope: return makeRope(joint, a, b);
    case JointType::Spring: return makeSpring(joint, a, b);
    case JointType::Spherical: return makeSpherical(joint, a, b);
    case JointType::Fixed:
    case JointType::General: break;
  }
  return makeFixed(joint, a, b);
}

void setMotor(JPH::TwoBodyConstraint& constraint, std::optional<SolverMotor> motor) {
  const JPH::EMotorState state = motor ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
  const SolverMotor drive = motor.value_or(SolverMotor{});
  const Kind kind = constraint.GetSubType();
  if (kind == Kind::Hinge) {
    auto& hinge = static_cast<JPH::HingeConstraint&>(constraint);
    hinge.GetMotorSettings().SetTorqueLimit(drive.maxEffort);
    hinge.SetTargetAngularVelocity(drive.velocity);
    hinge.SetMotorState(state);
  } else if (kind == Kind::Slider) {
    auto& slider = static_cast<JPH::SliderConstraint&>(constraint);
    slider.GetMotorSettings().SetForceLimit(drive.maxEffort);
    slider.SetTargetVelocity(drive.velocity);
    slider.SetMotorState(state);
  } else if (kind == RowConstraint::kKind) {
    static_cast<RowConstraint&>(constraint).setMotor(drive);
  }
}

Stance stanceOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint) {
  const JPH::Body& a = *constraint.GetBody1();
  const JPH::Body& b = *constraint.GetBody2();
  const JPH::Vec3 armA = a.GetRotation() * toJolt(joint.frameA.position);
  const JPH::Vec3 armB = b.GetRotation() * toJolt(joint.frameB.position);
  return {a.GetRotation(),
          b.GetRotation(),
          a.GetRotation() * toJolt(joint.frameA.rotation),
          b.GetRotation() * toJolt(joint.frameB.rotation),
          armA,
          armB,
          b.GetCenterOfMassPosition() - a.GetCenterOfMassPosition() + armB - armA};
}

}  // namespace keel::jolt
