// The tables of joints.
#pragma once

#include "keel/joint_desc.hpp"
#include "shapes.hpp"

namespace keel::detail {

inline constexpr Range kCap = nonNegative(kInfinity);
inline constexpr float kMostRatio = 1000;  ///< The greatest ratio of a gear or a pulley.

KEEL_ENUM(DriveMode, "Force", "Acceleration");
KEEL_ENUM(Axis, "X", "Y", "Z");

KEEL_TABLE(Limits,
           KEEL_ROW(min, .required = true, .unit = Unit::AxisLimit, .unbounded = -kInfinity),
           KEEL_ROW(max, .required = true, .unit = Unit::AxisLimit, .unbounded = kInfinity));
KEEL_TABLE(Softness, KEEL_ROW(stiffness, .unit = Unit::AxisGain, .range = kEffort),
           KEEL_ROW(damping, .unit = Unit::AxisGain, .range = kEffort));
KEEL_TABLE(Motor, KEEL_ROW(targetVelocity, .unit = Unit::AxisPosition, .range = kSpeed),
           KEEL_ROW(targetPosition, .unit = Unit::AxisPosition, .range = kOffset),
           KEEL_ROW(maxEffort, .unit = Unit::AxisEffort, .range = kCap, .unbounded = kInfinity),
           KEEL_ROW(softness, .since = 2));
KEEL_TABLE(SphericalMotor, KEEL_ROW(targetRotation),
           KEEL_ROW(targetVelocity, .unit = Unit::Angle, .range = kSpeed),
           KEEL_ROW(maxEffort, .unit = Unit::AxisEffort, .range = kCap, .unbounded = kInfinity),
           KEEL_ROW(softness));
KEEL_TABLE(Drive, KEEL_ROW(targetPosition, .unit = Unit::AxisPosition, .range = kOffset),
           KEEL_ROW(targetVelocity, .unit = Unit::AxisPosition, .range = kSpeed),
           KEEL_ROW(stiffness, .unit = Unit::AxisGain, .range = kEffort),
           KEEL_ROW(damping, .unit = Unit::AxisGain, .range = kEffort),
           KEEL_ROW(maxEffort, .unit = Unit::AxisEffort, .range = kCap, .unbounded = kInfinity),
           KEEL_ROW(mode));
KEEL_TABLE(JointAxis, KEEL_ROW(limits), KEEL_ROW(softness), KEEL_ROW(drive));
KEEL_TABLE(RadialLimit, KEEL_ROW(axis), KEEL_ROW(limits, .required = true), KEEL_ROW(softness));

KEEL_TABLE(FixedJoint, );
KEEL_TABLE(HingeJoint, KEEL_ROW(axis, .form = VectorForm::SpinAxis),
           KEEL_ROW(limits, .unit = Unit::Angle, .range = kOffset),
           KEEL_ROW(motor, .unit = Unit::Angle));
KEEL_TABLE(SliderJoint, KEEL_ROW(axis, .form = VectorForm::Direction),
           KEEL_ROW(limits, .unit = Unit::Length, .range = kOffset),
           KEEL_ROW(motor, .unit = Unit::Length));
KEEL_TABLE(RopeJoint, KEEL_ROW(maxLength, .required = true, .unit = Unit::Length,
                               .range = positive(limits::kMaxSize)));
KEEL_TABLE(SpringJoint, KEEL_ROW(restLength, .unit = Unit::Length, .range = kDistance),
           KEEL_ROW(stiffness, .unit = Unit::Mass, .range = kEffort),
           KEEL_ROW(damping, .unit = Unit::Mass, .range = kEffort));
KEEL_TABLE(SphericalJoint, KEEL_ROW(axis, .form = VectorForm::Direction),
           KEEL_ROW(coneHalfAngle, .unit = Unit::Angle, .range = nonNegative(kPi)),
           KEEL_ROW(twist, .unit = Unit::Angle, .range = within(kPi)),
           KEEL_ROW(motor, .since = 2, .unit = Unit::Angle));
KEEL_TABLE(GeneralJoint, KEEL_ROW(linear, .unit = Unit::Length, .range = kOffset),
           KEEL_ROW(angular, .unit = Unit::Angle, .range = within(kPi)),
           KEEL_ROW(distance, .unit = Unit::Length, .range = kOffset),
           KEEL_ROW(swing, .unit = Unit::Angle, .range = within(kPi)));
KEEL_TABLE(WheelJoint, KEEL_ROW(axis, .form = VectorForm::Direction),
           KEEL_ROW(axle, .form = VectorForm::SpinAxis),
           KEEL_ROW(limits, .unit = Unit::Length, .range = kOffset),
           KEEL_ROW(frequency, .range = kFactor), KEEL_ROW(dampingRatio, .range = kFactor),
           KEEL_ROW(motor, .unit = Unit::Angle),
           KEEL_ROW(steering, .unit = Unit::Angle, .range = within(kPi)));
KEEL_TABLE(DistanceJoint, KEEL_ROW(limits, .unit = Unit::Length, .range = kOffset));
KEEL_TABLE(TargetJoint, KEEL_ROW(frequency, .range = positive(limits::kMaxFactor)),
           KEEL_ROW(dampingRatio, .range = kFactor),
           KEEL_ROW(maxForce, .unit = Unit::Force, .range = kCap, .unbounded = kInfinity),
           KEEL_ROW(holdsRotation));
KEEL_TABLE(Rack, KEEL_ROW(axis, .form = VectorForm::Direction),
           KEEL_ROW(radius, .required = true, .unit = Unit::Length,
                    .range = Range{1e-6F, limits::kMaxSize}));
KEEL_TABLE(GearJoint, KEEL_ROW(axisA, .form = VectorForm::SpinAxis),
           KEEL_ROW(axisB, .form = VectorForm::SpinAxis),
           KEEL_ROW(ratio, .range = within(kMostRatio)), KEEL_ROW(rack));
KEEL_TABLE(PulleyJoint,
           KEEL_ROW(pulleyA, .required = true, .unit = Unit::Length, .range = kCoordinate,
                    .worldPoint = true),
           KEEL_ROW(pulleyB, .required = true, .unit = Unit::Length, .range = kCoordinate,
                    .worldPoint = true),
           KEEL_ROW(ratio, .range = Range{1 / kMostRatio, kMostRatio}),
           KEEL_ROW(length, .unit = Unit::Length, .range = kDistance));

template <>
struct Alternatives<JointKind> {
  using Types =
      std::tuple<FixedJoint, HingeJoint, SliderJoint, RopeJoint, SpringJoint, SphericalJoint,
                 GeneralJoint, WheelJoint, DistanceJoint, TargetJoint, GearJoint, PulleyJoint>;
  static constexpr std::string_view kSuffix = "Joint";
};

/// Returns whether a 2D world has joints of this kind. Empty for a value that is no enumerator.
constexpr std::optional<bool> isPlanar(JointType type) {
  switch (type) {
    case JointType::Fixed:
    case JointType::Hinge:
    case JointType::Slider:
    case JointType::Rope:
    case JointType::Spring:
    case JointType::Wheel:
    case JointType::Distance:
    case JointType::Target:
    case JointType::Gear:
    case JointType::Pulley: return true;
    case JointType::Spherical:
    case JointType::General: return false;
  }
  return std::nullopt;
}

static_assert(!isPlanar(static_cast<JointType>(std::tuple_size_v<Alternatives<JointKind>::Types>)),
              "Alternatives<JointKind> must list every kind of joint");

// A frame's position runs from a body to its anchor, which may be at opposite ends of the world.
inline constexpr Range kFrameOffset = within(4 * limits::kMaxCoordinate);

KEEL_TABLE(JointFrames, KEEL_ROW(onA, .unit = Unit::Length, .range = kFrameOffset),
           KEEL_ROW(onB, .unit = Unit::Length, .range = kFrameOffset));

KEEL_TABLE(JointDesc, KEEL_ROW(name, .label = true), KEEL_ROW(bodyA, .required = true),
           KEEL_ROW(bodyB), KEEL_ROW(kind),
           KEEL_ROW(anchor, .unit = Unit::Length, .range = kCoordinate),
           KEEL_ROW(anchorA, .unit = Unit::Length, .range = kCoordinate),
           KEEL_ROW(anchorB, .unit = Unit::Length, .range = kCoordinate), KEEL_ROW(frames),
           KEEL_ROW(collide),
           KEEL_ROW(breakForce, .unit = Unit::Force, .range = kCap, .unbounded = kInfinity,
                    .needs = Feature::JointReactions),
           KEEL_ROW(breakTorque, .unit = Unit::Torque, .range = kCap, .unbounded = kInfinity,
                    .needs = Feature::JointReactions),
           KEEL_ROW(userData, .label = true));

}  // namespace keel::detail
