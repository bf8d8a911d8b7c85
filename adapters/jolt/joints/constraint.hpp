// Makes a Jolt constraint for one of Keel's joints. It is one of Jolt's own classes wherever that
// works.
//
// A constraint is a function of the joint's record and its bodies' centres of mass, never of where
// the bodies stood when it was made.
#pragma once

#include <optional>

#include "jolt/common/constraint.hpp"
#include "keel/capabilities.hpp"
#include "keel/detail/joint_rows.hpp"

namespace keel::jolt {

namespace jacobian = detail::jacobian;

/// The kinds of joint that `makeConstraint` can make.
EnumSet<JointType> supportedJoints();

/// Returns the joint with its frames relative to the centres of mass, and moved so that its limits
/// include 0 and, for an angle, lie evenly about it. The functions below take this form.
SolverJoint normalizeJoint(SolverJoint joint, Vec3 centerA, Vec3 centerB);

/// Whether the joint has a limit, a cone or a rope's length to stay within.
inline bool isBounded(const SolverJoint& joint) {
  return joint.limits || joint.coneHalfAngle || joint.type == JointType::Rope;
}

Constraint makeConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);
void setMotor(const Constraint& constraint, std::optional<SolverMotor> motor);

/// Where a joint and its bodies stood as a step began.
struct StartPose : jacobian::JointPose {
  JPH::Quat bodyA, bodyB;  ///< The bodies' rotations.
};

StartPose poseOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint);

/// Returns the impulses that body B received in the step that began at `pose`.
JointReaction impulseOf(const Constraint& constraint, const StartPose& pose);

}  // namespace keel::jolt
