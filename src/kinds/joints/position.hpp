// Where a joint stands, worked out from its bodies' poses so that it is the same on every solver.
#pragma once

#include <optional>

#include "core/state.hpp"

namespace keel::detail {

/// Returns a body's pose in game units, or for a null id the world's own frame.
Pose gameFrameOf(const State& state, BodyId body);

/// Returns the joint's two frames, in world space.
JointFrames worldFrames(const State& state, const JointSpec& spec);

/// Returns the joint's angle, offset or length, in the solver's units and direction.
float positionOf(const State& state, const JointRecord& joint);

/// Returns the angle of a hinge that counts turns, when `nearAngle` is from before the last step.
/// A kinematic body keeps its spin even if the solver turned it by only `mostTurn`.
float hingeAngleAfterStep(const State& state, const JointRecord& joint, float mostTurn);

/// A hinge's limits are wide if they span about a turn or more. Poses cannot tell one turn from
/// another, so the solver is given a wide hinge's limits one at a time, as it comes near them.
bool hasWideLimits(const JointSpec& spec);

/// Returns the limit that a hinge with wide limits is near.
NearLimit nearLimitAt(const JointSpec& spec, float position);

/// Returns the limits that the solver should have now.
std::optional<Limits> solverLimits(const JointRecord& joint);

}  // namespace keel::detail
