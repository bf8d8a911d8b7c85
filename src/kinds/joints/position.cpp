#include "kinds/joints/position.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail {
namespace {

// The three constants are in radians. Limits that span more than `kWidestSpan` are wide. Within
// `kNearLimit` of a wide limit, the solver gets a range of `kWindow` that ends at it. The window's
// other end is further from the hinge than it should turn in a step.
constexpr float kWidestSpan = 6;
constexpr float kWindow = 5.5F;
constexpr float kNearLimit = 2.5F;

Pose placed(const State& state, BodyId body, const Pose& frame) {
  return body ? state.motionOf(state.bodies[body]).frame() * frame : frame;
}

float hingeAngle(const JointFrames& frames, float nearAngle) {
  constexpr float kTurn = 2 * kPi;
  const float wrapped = (inverse(frames.onA.rotation) * frames.onB.rotation).angle();
  return wrapped + kTurn * std::round((nearAngle - wrapped) / kTurn);
}

}  // namespace

Pose gameFrameOf(const State& state, BodyId body) {
  if (!body) return {};
  const Motion& motion = state.motionOf(state.bodies[body]);
  return {motion.gamePosition, motion.frame().rotation};
}

JointFrames worldFrames(const State& state, const JointSpec& spec) {
  return {placed(state, spec.solver.bodyA, spec.solver.frameA),
          placed(state, spec.solver.bodyB, spec.solver.frameB)};
}

float positionOf(const State& state, const JointRecord& joint) {
  const JointSpec& spec = *joint.spec;
  const JointFrames frames = worldFrames(state, spec);
  const Vec3 offset = frames.onB.position - frames.onA.position;
  switch (spec.solver.type) {
    case JointType::Hinge:
      return hingeAngle(frames, spec.countsTurns
                                    ? joint.nearAngle
                                    : (spec.solver.limits->min + spec.solver.limits->max) / 2);
    case JointType::Slider: return dot(offset, frames.onA.rotation * Vec3{1, 0, 0});
    case JointType::Wheel:
      return dot(offset, frames.onA.rotation * normalized(spec.desc.kind.as<WheelJoint>()->axis));
    case JointType::Rope:
    case JointType::Spring:
    case JointType::Distance:
    case JointType::Target: return length(offset);
    case JointType::Pulley:
      return length(frames.onA.position -
                    spec.desc.kind.as<PulleyJoint>()->pulleyA * spec.toSolver);
    case JointType::Gear:
    case JointType::Fixed:
    case JointType::Spherical:
    case JointType::General: break;
  }
  return 0;
}

float hingeAngleAfterStep(const State& state, const JointRecord& joint, float mostTurn) {
  const SolverJoint& solver = joint.spec->solver;
  const JointFrames frames = worldFrames(state, *joint.spec);
  const auto turnOf = [&](BodyId body) {
    const float rate = dot(solverSpinOf(state, body), frames.onA.rotation * Vec3{0, 0, 1});
    return std::clamp(rate * state.lastDt, -mostTurn, mostTurn);
  };
  return hingeAngle(frames, joint.nearAngle + turnOf(solver.bodyB) - turnOf(solver.bodyA));
}

bool hasWideLimits(const JointSpec& spec) {
  const std::optional<Limits>& range = spec.solver.limits;
  return spec.solver.type == JointType::Hinge && range && range->max - range->min > kWidestSpan;
}

NearLimit nearLimitAt(const JointSpec& spec, float position) {
  if (!hasWideLimits(spec)) return NearLimit::Neither;
  if (position < spec.solver.limits->min + kNearLimit) return NearLimit::Min;
  return position > spec.solver.limits->max - kNearLimit ? NearLimit::Max : NearLimit::Neither;
}

std::optional<Limits> solverLimits(const JointRecord& joint) {
  const std::optional<Limits>& range = joint.spec->solver.limits;
  if (!hasWideLimits(*joint.spec)) return range;
  switch (joint.nearLimit) {
    case NearLimit::Min: return Limits{range->min, range->min + kWindow};
    case NearLimit::Max: return Limits{range->max - kWindow, range->max};
    case NearLimit::Neither: break;
  }
  return std::nullopt;
}

}  // namespace keel::detail
