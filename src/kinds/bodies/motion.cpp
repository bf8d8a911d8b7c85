#include "kinds/bodies/motion.hpp"

#include <algorithm>
#include <cmath>

#include "contacts/lifting.hpp"
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/locks.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/operations.hpp"

namespace keel::detail {
namespace {

// A solver pushes bodies out of a solid that lands on them, and a kinematic body carries its load
// by moving. So only the level's surfaces need lift anything.
void noteWhatLiesOnSurfaces(World& world, BodyId id, const Pose& destination) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[id];
  if (body.settings->type != BodyType::Static) return;
  const Pose end{destination.position * world.si.length, normalized(destination.rotation)};
  for (const ColliderId collider : body.colliders) {
    const ColliderRecord& ground = state.colliders[collider];
    if (!isHollow(ground.desc().shape.type())) continue;
    const Bounds& bounds = ground.spec->shape.bounds;
    const Pose move = inverse(state.poseOf(ground)) * end * ground.spec->offset;
    noteWhatLiesOn(world, ground, merged(bounds, transformed(bounds, move)), GroundEdit::Other);
  }
}

}  // namespace

void writePose(const World& world, Motion& motion, const Pose& pose) {
  const Pose flat = flatPose(pose, world.dimension);

  // Converting a position that was only read back would move it by a rounding error.
  if (flat.position != motion.gamePosition) motion.pose.position = flat.position * world.si.length;
  motion.gamePosition = flat.position;
  motion.pose.rotation = flat.rotation;
}

void writeLinear(const World& world, const BodySettings& settings, Motion& motion, Vec3 velocity) {
  const Vec3 free = freeLinear(velocity, settings, world.dimension);
  if (free != motion.gameLinear) motion.linear = free * world.si.length;
  motion.gameLinear = free;
}

void writeSolvedLinear(const World& world, Motion& motion, Vec3 velocity) {
  motion.linear = velocity;
  motion.gameLinear = velocity / world.si.length;
}

Vec3 boundedSpeed(double x, double y, double z) {
  const double largest = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const double scale = largest > limits::kMaxSpeed ? limits::kMaxSpeed / largest : 1;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale)};
}

void placeBody(World& world, Checker& call, BodyId body, const Pose& pose, Wake wake) {
  State& state = world.state;
  if (Command* command = state.commands.find(body)) command->target.reset();
  if (flatPose(pose, world.dimension) == state.motionOf(state.bodies[body]).gamePose()) return;

  beginLift(world);
  noteWhatLiesOnSurfaces(world, body, flatPose(pose, world.dimension));
  wakeNeighbours(world, body);
  announce(world, call, body, BodyChange::Teleporting);
  ActiveBody& entry = activate(state, body);
  entry.mustPublish = entry.teleported = true;

  if (entry.countsTurns) entry.turned = kPi;
  writePose(world, entry.motion, pose);
  const Pose frame = entry.motion.frame();
  warnIfFar(world, call, frame.position);
  markEdited(state, state.bodies[body]);
  if (state.bodies[body].settings->enabled) world.bodyAccess->setPose(body, frame);
  liftOntoGround(world, call);

  // A dynamic body that is awake wakes its new neighbours by itself.
  if (wake == Wake::Yes) wakeBody(world, body);
  if (!state.bodies[body].dynamic()) wakeNeighbours(world, body);
}

void sendKinematicVelocity(World& world, BodyId body) {
  State& state = world.state;
  const Motion motion = state.motionOf(state.bodies[body]);
  const bool isPlaced = state.bodies[body].controller != ControllerId{};  // at its end already

  // Neighbours are woken when the body stops too, if the solver has yet to see what its last move
  // reached.
  const bool stirs = state.isAwake(body) ? !motion.moving() && !isPlaced : motion.moving();

  // A character that a load only nudges to and fro must not keep that load from settling.
  const bool isNudged = isPlaced && isNudge(length(motion.linear) * state.lastDt, state.lastDt);
  if (stirs && state.sleepers > 0 && (!isNudged || holdsSleeper(world, body)))
    wakeNeighbours(world, body);
  setAwake(state, body, motion.moving());
  world.bodyAccess->setVelocity(body, isPlaced ? Vec3{} : motion.linear, motion.angular);
}

void driveBody(World& world, BodyId body, std::optional<Vec3> linear, std::optional<Vec3> angular,
               Wake wake) {
  State& state = world.state;
  if (Command* command = state.commands.find(body)) {
    if (linear) command->impulse = {};
    if (angular) command->angularImpulse = {};
  }

  const BodySettings& settings = *state.bodies[body].settings;
  const Motion old = state.motionOf(state.bodies[body]);
  Motion motion = old;
  if (linear) writeLinear(world, settings, motion, *linear);
  if (angular) motion.angular = freeAngular(*angular, settings, world.dimension);
  if (motion.gameLinear == old.gameLinear && motion.angular == old.angular) return;

  editMotion(state, body) = motion;
  if (wake == Wake::Yes) wakeBody(world, body);
  if (!settings.enabled) return;
  if (settings.type != BodyType::Dynamic) {
    sendKinematicVelocity(world, body);
  } else if (state.isAwake(body)) {
    world.bodyAccess->setVelocity(body, motion.linear, motion.angular);
  }
}

void Teleport::run(World& world, Checker& check) const {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr ||
      !check.linear("position", position, limits::kMaxCoordinate, world.si.length) ||
      (rotation && !(check.rotation("rotation", *rotation) &&
                     checkEdit(world, *body, {.rotation = rotation}, check)))) {
    return;
  }
  placeBody(world, check, id,
            {position, rotation.value_or(world.state.motionOf(*body).pose.rotation)}, wake);
}

void SetVelocity::run(World& world, Checker& check) const {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr ||
      (linear && !check.linear("velocity", *linear, limits::kMaxSpeed, world.si.length)) ||
      (angular && !check.angular("velocity", *angular, limits::kMaxSpeed))) {
    return;
  }
  if (!takesVelocity(body->settings->type)) {
    check.refuse(ErrorCode::InvalidState, "type",
                 "is {}; it must be Dynamic or KinematicVelocity to take a velocity",
                 toString(body->settings->type));
    return;
  }

  // An earlier `sleep` would otherwise stop the body after this write, and not before it.
  Command* command = world.state.commands.find(id);
  if (wake == Wake::No && command != nullptr && command->sleep == SleepCommand::Sleep &&
      maySleep(world, *body->settings)) {
    command->sleep = SleepCommand::Keep;
    putToSleep(world, id);
  }
  driveBody(world, id, linear, angular, wake);
}

}  // namespace keel::detail
