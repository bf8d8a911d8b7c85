// Position-driven bodies. The solver gets the velocity that would reach the target, so that the
// body pushes what it meets. Solvers clamp and round that motion, so afterwards it is put on the
// target.
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/phases.hpp"

namespace keel::detail {
namespace {

Vec3 speedOf(Vec3 change, double dt) {
  return boundedSpeed(change.x / dt, change.y / dt, change.z / dt);
}

void setVelocityTowards(World& world, BodyId body, const Pose& target, float dt) {
  Motion& motion = activate(world.state, body).motion;
  Motion end = motion;
  writePose(world, end, target);
  writeSolvedLinear(world, motion, speedOf(end.pose.position - motion.pose.position, dt));
  motion.angular = {};
  if (end.pose.rotation != motion.pose.rotation) {
    const Vec3 turn = rotationBetween(motion.frame().rotation, end.frame().rotation);
    motion.angular = flatAngular(speedOf(turn, dt), world.dimension);
  }
  sendKinematicVelocity(world, body);
}

}  // namespace

void SetKinematicTarget::run(World& world, Checker& check) const {
  State& state = world.state;
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr || !check.pose("target", target, limits::kMaxCoordinate, world.si.length))
    return;
  if (body->settings->type != BodyType::KinematicPosition) {
    check.refuse(ErrorCode::InvalidState, "type",
                 "is {}; it must be KinematicPosition to take a target",
                 toString(body->settings->type));
    return;
  }
  if (!checkEdit(world, *body, {.setsTarget = true}, check)) return;
  if (!body->settings->enabled) return;

  const Pose flat = flatPose(target, world.dimension);
  if (flat != state.motionOf(*body).gamePose()) {
    warnIfFar(world, check, flat.position * world.si.length);
    commandFor(state, id).target = flat;
  } else if (Command* command = state.commands.find(id)) {
    command->target.reset();
  }
}

void feedKinematicTargets(World& world, float dt) {
  State& state = world.state;
  for (const Command& command : state.commands) {
    if (command.target) setVelocityTowards(world, command.id, *command.target, dt);
  }
  for (const BodyId body : world.scratch.driven) {
    const Command* command = state.commands.find(body);
    if (command != nullptr && command->target) continue;
    editMotion(state, body).stop();
    sendKinematicVelocity(world, body);
  }
}

void landKinematicTargets(World& world) {
  State& state = world.state;
  for (const Command& command : state.commands) {
    if (!command.target) continue;
    ActiveBody& entry = *state.active.find(command.id);
    writePose(world, entry.motion, *command.target);
    world.moved[state.active.positionOf(entry)].current = *command.target;
    world.bodyAccess->setPose(command.id, entry.motion.frame());
  }
}

}  // namespace keel::detail
