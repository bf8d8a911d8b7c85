#include "jolt/joints/constraint.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "jolt/common/convert.hpp"
#include "jolt/joints/row_constraint.hpp"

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

JPH::TwoBodyConstraint* makeFixed(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::FixedConstraintSettings>(joint);
  settings.mAxisX1 = axisX(joint.frameA);
  settings.mAxisY1 = axisY(joint.frameA);
  settings.mAxisX2 = axisX(joint.frameB);
  settings.mAxisY2 = axisY(joint.frameB);
  return settings.Create(a, b);
}

JPH::TwoBodyConstraint* makeHinge(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::HingeConstraintSettings>(joint);
  settings.mHingeAxis1 = axisZ(joint.frameA);
  settings.mNormalAxis1 = axisX(joint.frameA);
  settings.mHingeAxis2 = axisZ(joint.frameB);
  settings.mNormalAxis2 = axisX(joint.frameB);
  return settings.Create(a, b);
}

JPH::TwoBodyConstraint* makeSlider(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  auto settings = between<JPH::SliderConstraintSettings>(joint);
  settings.mSliderAxis1 = axisX(joint.frameA);
  settings.mNormalAxis1 = axisY(joint.frameA);
  settings.mSliderAxis2 = axisX(joint.frameB);
  settings.mNormalAxis2 = axisY(joint.frameB);
  return settings.Create(a, b);
}

// Jolt 5.5 takes a stiffness of 0 for a rigid rod. `kLeastStiffness` moves no mass that Keel
// allows, and its inverse is finite in the shortest step.
JPH::TwoBodyConstraint* makeSpring(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  constexpr float kLeastStiffness = 1e-22F;
  auto settings = between<JPH::DistanceConstraintSettings>(joint);
  settings.mMinDistance = settings.mMaxDistance = joint.length;
  settings.mLimitsSpringSettings = {JPH::ESpringMode::StiffnessAndDamping,
                                    std::max(joint.stiffness, kLeastStiffness), joint.damping};
  settings.mEnabled = joint.stiffness > 0 || joint.damping > 0;
  return settings.Create(a, b);
}

JPH::TwoBodyConstraint* makeSpherical(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  JPH::SwingTwistConstraintSettings settings;
  settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  settings.mPosition1 = toJolt(joint.frameA.position);
  settings.mTwistAxis1 = axisX(joint.frameA);
  settings.mPlaneAxis1 = axisZ(joint.frameA);
  settings.mPosition2 = toJolt(joint.frameB.position);
  settings.mTwistAxis2 = axisX(joint.frameB);
  settings.mPlaneAxis2 = axisZ(joint.frameB);
  settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = settings.mTwistMaxAngle = kPi;
  settings.mTwistMinAngle = -kPi;
  return settings.Create(a, b);
}

bool hasAxisLocks(const JPH::Body& body) {
  return body.IsDynamic() && body.GetMotionProperties()->GetAllowedDOFs() != JPH::EAllowedDOFs::All;
}

template <class Class>
void applyMotor(Class& constraint, void (Class::*setSpeed)(float),
                void (JPH::MotorSettings::*setMaxEffort)(float), std::optional<SolverMotor> motor) {
  (constraint.GetMotorSettings().*setMaxEffort)(motor.value_or(SolverMotor{}).maxEffort);
  (constraint.*setSpeed)(motor.value_or(SolverMotor{}).velocity);
  constraint.SetMotorState(motor ? JPH::EMotorState::Velocity : JPH::EMotorState::Off);
}

}  // namespace

EnumSet<JointType> supportedJoints() {
  return {JointType::Fixed,  JointType::Hinge,     JointType::Slider, JointType::Rope,
          JointType::Spring, JointType::Spherical, JointType::General};
}

SolverJoint normalizeJoint(SolverJoint joint, Vec3 centerA, Vec3 centerB) {
  joint.frameA.position = joint.frameA.position - centerA;
  joint.frameB.position = joint.frameB.position - centerB;
  if (!joint.limits) return joint;

  const Limits range = *joint.limits;
  const double middle = (static_cast<double>(range.min) + range.max) / 2;
  const float half = (range.max - range.min) / 2;
  switch (joint.type) {
    case JointType::Slider: {
      const float shift = std::clamp(0.0F, range.min, range.max);
      joint.frameA.position = joint.frameA.position + toKeel(axisX(joint.frameA) * shift);
      joint.limits = {range.min - shift, range.max - shift};
      return joint;
    }
    case JointType::Hinge: turn(joint.frameA, JPH::Vec3::sAxisZ(), middle); break;
    case JointType::Spherical: turn(joint.frameB, JPH::Vec3::sAxisX(), -middle); break;
    default: return joint;
  }
  joint.limits = half < kPi ? std::optional(Limits{-half, half}) : std::nullopt;
  return joint;
}

// A joint falls back on rows wherever Jolt 5.5's own constraints fail:
// - They ignore axis locks, so they divide by rounding errors or leave the joint loose.
// - They notice a limit only once it is passed, by as much as a step's travel. A spring is soft,
//   which spares it this fault and the first.
// - They solve position and angle in turn, so on a long arm they sag and a position motor diverges.
// - The six-axis one has no soft angular limits, no radial ones, and only one gain in a drive.
Constraint makeConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  const bool free = !hasAxisLocks(a) && !hasAxisLocks(b) && !isBounded(joint);
  const bool holdsAngles = free && !joint.longArm;
  switch (joint.type) {
    case JointType::Fixed:
      if (holdsAngles) return {ConstraintKind::Fixed, makeFixed(joint, a, b)};
      break;
    case JointType::Hinge:
      if (holdsAngles) return {ConstraintKind::Hinge, makeHinge(joint, a, b)};
      break;
    case JointType::Slider:
      if (holdsAngles) return {ConstraintKind::Slider, makeSlider(joint, a, b)};
      break;
    case JointType::Spring: return {ConstraintKind::Distance, makeSpring(joint, a, b)};
    case JointType::Spherical:
      if (free) return {ConstraintKind::SwingTwist, makeSpherical(joint, a, b)};
      break;
    default: break;
  }
  return {ConstraintKind::Rows, RowConstraint::make(joint, a, b)};
}

void setMotor(const Constraint& constraint, std::optional<SolverMotor> motor) {
  using Hinge = JPH::HingeConstraint;
  using Slider = JPH::SliderConstraint;
  switch (constraint.kind) {
    case ConstraintKind::Hinge:
      return applyMotor(constraint.as<Hinge>(), &Hinge::SetTargetAngularVelocity,
                        &JPH::MotorSettings::SetTorqueLimit, motor);
    case ConstraintKind::Slider:
      return applyMotor(constraint.as<Slider>(), &Slider::SetTargetVelocity,
                        &JPH::MotorSettings::SetForceLimit, motor);
    case ConstraintKind::Rows:
      return constraint.as<RowConstraint>().setMotor(motor.value_or(SolverMotor{}));
    case ConstraintKind::Fixed:
    case ConstraintKind::Distance:
    case ConstraintKind::SwingTwist: return;
  }
}

StartPose poseOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint) {
  const JPH::Body& a = *constraint.GetBody1();
  const JPH::Body& b = *constraint.GetBody2();
  const JPH::Vec3 armA = a.GetRotation() * toJolt(joint.frameA.position);
  const JPH::Vec3 armB = b.GetRotation() * toJolt(joint.frameB.position);
  const JPH::Vec3 gap = b.GetCenterOfMassPosition() - a.GetCenterOfMassPosition() + armB - armA;
  return {
      {toKeel(a.GetRotation()) * joint.frameA.rotation,
       toKeel(b.GetRotation()) * joint.frameB.rotation, toKeel(armA), toKeel(armB), toKeel(gap)},
      a.GetRotation(),
      b.GetRotation()};
}

}  // namespace keel::jolt
