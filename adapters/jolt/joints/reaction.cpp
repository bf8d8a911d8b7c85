// Turns a constraint's impulses, each along an axis of Jolt's choosing, into world space.
#include "../convert.hpp"
#include "constraint.hpp"
#include "row_constraint.hpp"

namespace keel::jolt {
namespace {

JointReaction hingeImpulse(const JPH::HingeConstraint& hinge, const Stance& stance) {
  // Rounding decides which two directions Jolt picks, so these must be its very operations.
  const JPH::Vec3 axis =
      JPH::Mat44::sRotation(stance.bodyA).Multiply3x3(hinge.GetLocalSpaceHingeAxis1());
  const JPH::Vec3 axisB =
      JPH::Mat44::sRotation(stance.bodyB).Multiply3x3(hinge.GetLocalSpaceHingeAxis2());
  const JPH::Vec3 first = axisB.GetNormalizedPerpendicular();
  const JPH::Vector<2> across = hinge.GetTotalLambdaRotation();
  const float along = hinge.GetTotalLambdaMotor() + hinge.GetTotalLambdaRotationLimits();
  return {toKeel(hinge.GetTotalLambdaPosition()),
          toKeel((across[0] * first + across[1] * axisB.Cross(first)).Cross(axis) + along * axis)};
}

JointReaction sliderImpulse(const JPH::SliderConstraint& slider, const Stance& stance) {
  const JPH::Vector<2> across = slider.GetTotalLambdaPosition();
  const float along = slider.GetTotalLambdaMotor() + slider.GetTotalLambdaPositionLimits();
  return {toKeel(stance.frameA * JPH::Vec3(along, across[0], across[1])),
          toKeel(slider.GetTotalLambdaRotation())};
}

// A limit that is not locked pushes back along an axis that points out of its range.
JointReaction sphericalImpulse(const SolverJoint& joint, const JPH::SwingTwistConstraint& ball,
                               const Stance& stance) {
  JPH::Quat swing;
  JPH::Quat twist;
  (stance.frameA.Conjugated() * stance.frameB).GetSwingTwist(swing, twist);
  const JPH::Quat swung = stance.frameA * swing;

  const bool atLeastTwist =
      joint.limits && joint.limits->max >= kLockedAngle && twist.GetX() * twist.GetW() < 0;
  JPH::Vec3 torque =
      swung.RotateAxisX() * (ball.GetTotalLambdaTwist() * (atLeastTwist ? -1.0F : 1.0F));
  if (joint.coneHalfAngle.value_or(kPi) < kLockedAngle) {
    torque += swung * JPH::Vec3(0, ball.GetTotalLambdaSwingY(), ball.GetTotalLambdaSwingZ());
  } else {
    const JPH::Vec3 outwards = stance.frameA.RotateAxisX().Cross(swung.RotateAxisX());
    torque += outwards.NormalizedOr(JPH::Vec3::sZero()) * ball.GetTotalLambdaSwingY();
  }
  return {toKeel(ball.GetTotalLambdaPosition()), toKeel(torque)};
}

}  // namespace

JointReaction impulseOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint,
                        const Stance& stance) {
  switch (constraint.GetSubType()) {
    case Kind::Fixed: {
      const auto& fixed = static_cast<const JPH::FixedConstraint&>(constraint);
      return {toKeel(fixed.GetTotalLambdaPosition()), toKeel(fixed.GetTotalLambdaRotation())};
    }
    case Kind::Distance: {
      const float along =
          static_cast<const JPH::DistanceConstraint&>(constraint).GetTotalLambdaPosition();
      return {toKeel(stance.gap.NormalizedOr(JPH::Vec3::sAxisY()) * along), {}};
    }
    case Kind::Hinge:
      return hingeImpulse(static_cast<const JPH::HingeConstraint&>(constraint), stance);
    case Kind::Slider:
      return sliderImpulse(static_cast<const JPH::SliderConstraint&>(constraint), stance);
    case Kind::SwingTwist:
      return sphericalImpulse(joint, static_cast<const JPH::SwingTwistConstraint&>(constraint),
                              stance);
    default: return static_cast<const RowConstraint&>(constraint).impulse(stance);
  }
}

}  // namespace keel::jolt
