// What a step does for joints: steering motors before the solve, and counting turns and breaking
// after. It looks only at the joints of active bodies, and only at those that need it.
#include <cmath>

#include "core/step_limits.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/kind.hpp"
#include "kinds/joints/position.hpp"
#include "kinds/joints/spec.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// Leaves the watched joints of active bodies in `Scratch::joints`, in ascending id.
void findWatchedJoints(World& world) {
  const State& state = world.state;
  Vector<JointId>& found = world.scratch.joints;
  found.clear();
  if (state.joints.size() == 0) return;
  for (const ActiveBody& entry : state.active) {
    if (!entry.id || !entry.hasWatchedJoint) continue;
    for (const JointId id : state.bodies[entry.id].joints) {
      const JointSpec& spec = *state.joints[id].spec;
      if (spec.watched && acts(state, spec)) found.push_back(id);
    }
  }
  sortUnique(found);
}

// Steers a position motor. Returns whether the motor is being told to move.
bool driveMotor(World& world, const JointRecord& joint) {
  constexpr float kArrived = 1e-3F;
  const JointSpec& spec = *joint.spec;
  const SolverMotor motor = *spec.solver.motor;
  if (!spec.target) return motor.velocity != 0 && motor.maxEffort > 0;
  const float gap = *spec.target - positionOf(world.state, joint);
  world.joints->setMotor(joint.id, motorOf(world, joint));
  return std::abs(gap) > kArrived && motor.maxEffort > 0;
}

// Returns whether a motor that the core solves has a speed to keep, and no place to stop at.
bool runsAtSpeed(const JointKind& kind) {
  const std::optional<Motor> motor = freeAxisOf(kind).motor;
  return motor && !motor->targetPosition && motor->targetVelocity != 0 && motor->maxEffort > 0;
}

void moveLimitWindow(World& world, JointId id) {
  State& state = world.state;
  const JointRecord& joint = state.joints[id];
  const NearLimit nearLimit = nearLimitAt(*joint.spec, positionOf(state, joint));
  if (nearLimit == joint.nearLimit) return;
  state.joints.edit(id).nearLimit = nearLimit;
  world.joints->retuneJoint(toSolver(state, state.joints[id]));
}

}  // namespace

void Joints::beforeSolve(World& world) {
  findWatchedJoints(world);
  for (const JointId id : world.scratch.joints) {
    if (!holdsDynamicBody(world.state, *world.state.joints[id].spec)) continue;
    if (hasWideLimits(*world.state.joints[id].spec)) moveLimitWindow(world, id);
    const JointRecord& joint = world.state.joints[id];
    if (joint.spec->solver.motor && driveMotor(world, joint)) wakeBodiesOf(world, *joint.spec);
    if (joint.spec->needsCore && runsAtSpeed(joint.spec->desc.kind))
      wakeBodiesOf(world, *joint.spec);
    if (joint.spec->solver.general && isDriving(world.state, *joint.spec))
      wakeBodiesOf(world, *joint.spec);
  }
}

// A hinge's angle is read on the turn nearest `nearAngle`, so that need only stay within half a
// turn. It is looked at when a body has turned a good way or stops, and rewritten when it has
// fallen behind. One step may make several turns, which only the bodies' spin reveals.
void Joints::afterSolve(World& world) {
  constexpr float kFar = 0.5F;
  State& state = world.state;
  if (state.joints.size() == 0) return;
  Vector<JointId>& turned = world.scratch.joints;
  turned.clear();
  for (ActiveBody& entry : state.active) {
    if (!entry.countsTurns) continue;
    const Vec3 spin = absolute(entry.motion.angular);
    entry.turned += (spin.x + spin.y + spin.z) * state.lastDt;
    if (entry.turned < kFar && entry.awake) continue;
    entry.turned = 0;
    for (const JointId id : state.bodies[entry.id].joints) {
      if (state.joints[id].spec->countsTurns) turned.push_back(id);
    }
  }
  sortUnique(turned);
  for (const JointId id : turned) {
    const float angle = hingeAngleAfterStep(state, state.joints[id], mostPerStep(world).angle);
    if (std::abs(angle - state.joints[id].nearAngle) > kFar)
      state.joints.edit(id).nearAngle = angle;
  }
}

// If either body was already teleported, the other may be about to follow it.
void settleHingeTurns(State& state, JointId id) {
  const auto wasTeleported = [&state](BodyId body) {
    const ActiveBody* entry = state.active.find(body);
    return entry != nullptr && entry->teleported;
  };
  const JointSpec& spec = *state.joints[id].spec;
  if (!spec.countsTurns || wasTeleported(spec.desc.bodyA) || wasTeleported(spec.desc.bodyB)) return;
  const float angle = positionOf(state, state.joints[id]);
  state.joints.edit(id).nearAngle = angle;
}

void Joints::afterStep(World& world, Checker& check) {
  State& state = world.state;
  findWatchedJoints(world);
  for (const JointId id : world.scratch.joints) {
    const JointRecord& joint = state.joints[id];
    if (!joint.spec->breakable()) continue;
    const JointDesc& desc = joint.spec->desc;
    const JointReaction reaction = reactionOf(world, joint);
    const JointBreak event{
        id, desc.userData, length(reaction.force), length(reaction.torque), desc.bodyA, desc.bodyB};
    if (!(event.force > desc.breakForce || event.torque > desc.breakTorque)) continue;
    world.events.add(event);
    state.brokenJoints.insert(serialOf(id));
    eraseJoint(world, id, check);
  }
}

}  // namespace keel::detail
