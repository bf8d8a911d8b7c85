// Turns a constraint's impulses, each along an axis of Jolt's choosing, into world space.
#include "jolt/common/convert.hpp"
#include "jolt/joints/constraint.hpp"
#include "jolt/joints/row_constraint.hpp"

namespace keel::jolt {
namespace {

JointReaction hingeImpulse(const JPH::HingeConstraint& hinge, const StartPose& pose) {
  // Rounding decides which two directions Jolt picks, so these lines repeat its operations exactly.
  const JPH::Vec3 axis =
      JPH::Mat44::sRotation(pose.bodyA).Multiply3x3(hinge.GetLocalSpaceHingeAxis1());
  const JPH::Vec3 axisB =
      JPH::Mat44::sRotation(pose.bodyB).Multiply3x3(hinge.GetLocalSpaceHingeAxis2());
  const JPH::Vec3 first = axisB.GetNormalizedPerpendicular();
  const JPH::Vector<2> across = hinge.GetTotalLambdaRotation();
  const float along = hinge.GetTotalLambdaMotor();
  return {toKeel(hinge.GetTotalLambdaPosition()),
          toKeel((across[0] * first + across[1] * axisB.Cross(first)).Cross(axis) + along * axis)};
}

JointReaction sliderImpulse(const JPH::SliderConstraint& slider, const StartPose& pose) {
  const JPH::Vector<2> across = slider.GetTotalLambdaPosition();
  const float along = slider.GetTotalLambdaMotor();
  return {toKeel(toJolt(pose.frameA) * JPH::Vec3(along, across[0], across[1])),
          toKeel(slider.GetTotalLambdaRotation())};
}

}  // namespace

JointReaction impulseOf(const Constraint& constraint, const StartPose& pose) {
  switch (constraint.kind) {
    case ConstraintKind::Fixed: {
      const auto& fixed = constraint.as<JPH::FixedConstraint>();
      return {toKeel(fixed.GetTotalLambdaPosition()), toKeel(fixed.GetTotalLambdaRotation())};
    }
    case ConstraintKind::Distance: {
      const float along = constraint.as<JPH::DistanceConstraint>().GetTotalLambdaPosition();
      return {(pose.gap == Vec3{} ? Vec3{0, 1, 0} : normalized(pose.gap)) * along, {}};
    }
    case ConstraintKind::Hinge: return hingeImpulse(constraint.as<JPH::HingeConstraint>(), pose);
    case ConstraintKind::Slider: return sliderImpulse(constraint.as<JPH::SliderConstraint>(), pose);
    case ConstraintKind::SwingTwist:
      return {toKeel(constraint.as<JPH::SwingTwistConstraint>().GetTotalLambdaPosition()), {}};
    case ConstraintKind::Rows: return constraint.as<RowConstraint>().impulse(pose);
  }
  return {};
}

}  // namespace keel::jolt
