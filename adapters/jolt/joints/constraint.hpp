// One of Keel's joints as a Jolt constraint: one of Jolt's own wherever that is sound.
//
// A constraint is a function of the joint's record and its bodies' centres of mass, never of where
// the bodies stood when it was made.
#pragma once

#include <array>
#include <optional>

#include "../solver.hpp"
#include "keel/solver/joint_access.hpp"

namespace keel::jolt {

using Kind = JPH::EConstraintSubType;
using ConstraintRef = JPH::Ref<JPH::TwoBodyConstraint>;

/// All that a constraint carries from one step to the next: its impulses, in an order of its own,
/// and for a rope or a spring its last direction. The rest are zero.
using WarmStart = std::array<float, 9>;

/// The two ends in world space.
struct Stance {
  JPH::Quat bodyA, bodyB;    ///< The bodies' rotations.
  JPH::Quat frameA, frameB;  ///< The frames' rotations.
  JPH::Vec3 armA, armB;      ///< From each centre of mass to its anchor.
  JPH::Vec3 gap;             ///< From anchor A to anchor B.
};

/// The same joint with its frames relative to the centres of mass, and moved so that its limits
/// include 0 and, for an angle, lie evenly about it. The functions below take this form.
SolverJoint seated(SolverJoint joint, Vec3 centerA, Vec3 centerB);

ConstraintRef makeConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);
void setMotor(JPH::TwoBodyConstraint& constraint, std::optional<SolverMotor> motor);

WarmStart warmStartOf(const JPH::TwoBodyConstraint& constraint);
void setWarmStart(JPH::TwoBodyConstraint& constraint, const WarmStart& warmStart);
void forgetImpulses(JPH::TwoBodyConstraint& constraint);

/// Whether the constraint could have it, with no impulse above `most`.
bool isSoundWarmStart(const JPH::TwoBodyConstraint& constraint, const WarmStart& warmStart,
                      float most);

/// For a hinge or a slider with a motor and limits. Takes out of its warm start what the two spend
/// on each other, which would build up step by step and take as long to undo.
void cancelStall(JPH::TwoBodyConstraint& constraint);

Stance stanceOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint);

/// What the step that began in `stance` did to body B, as impulses.
JointReaction impulseOf(const SolverJoint& joint, const JPH::TwoBodyConstraint& constraint,
                        const Stance& stance);

/// Jolt 5.5 locks a spherical joint's swing or twist if it is limited to less than this either way.
inline constexpr float kLockedAngle = JPH::DegreesToRadians(0.5F);

}  // namespace keel::jolt
