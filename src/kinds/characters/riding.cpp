// Where moving ground will be after the next step, and how far that carries a character.
//
// A move comes before the step, so a rider goes to where its ground is going to be, and for the
// rest of the tick sees that body there. All in SI units.
#include "kinds/characters/interaction.hpp"

#include <algorithm>

#include "contacts/rules.hpp"
#include "core/locks.hpp"
#include "kinds/bodies/motion.hpp"

namespace keel::detail {
namespace {

std::optional<Pose> pendingTarget(const World& world, BodyId body) {
  const Command* command = world.state.commands.find(body);
  if (command == nullptr || !command->target) return {};
  return toSolverPose(*command->target, world.dimension, world.si);
}

}  // namespace

bool rides(const CharacterSpec& spec, const BodyRecord& ground) {
  return spec.desc.ridePlatforms && !isLightFor(spec, ground);
}

Vec3 beltVelocity(const World& world, const ColliderRecord& ground, Vec3 normal) {
  return Up{normal}.horizontal(surfaceVelocityOf(world, ground));
}

std::optional<Pose> predictedStepOf(const World& world, BodyId body, float dt) {
  const State& state = world.state;
  const BodyRecord* record = state.bodies.find(body);
  if (record == nullptr) return {};
  const Motion& motion = state.motionOf(*record);
  if (const std::optional<Pose> target = pendingTarget(world, body))
    return *target * inverse(motion.frame());
  if (!takesVelocity(record->settings->type) || !state.isAwake(body)) return {};

  const Vec3 pivot = pivotOf(*record, motion);
  const Quat turn = Quat::fromAxisAngle(motion.angular, length(motion.angular) * dt);
  return Pose{pivot + motion.linear * dt - turn * pivot, turn};
}

// Going by the anchor makes up for whatever the last ride missed: a target that was set after the
// move, or a dynamic body that did not keep its velocity.
std::optional<Vec3> rideDisplacementOf(const World& world, const GroundState& groundState,
                                       Vec3 feet, float skin, float dt) {
  const State& state = world.state;
  const ColliderRecord& ground = state.colliders[groundState.ground];
  const Vec3 anchor = state.motionOf(state.bodies[ground.body]).frame() * groundState.anchor;
  const float speed = length(solverVelocityAt(state, ground.body, anchor));
  constexpr float kLongStep =
      0.05F;  // seconds; the step that the last ride guessed at may have been
  if (length(anchor - feet) > 2 * speed * std::max(dt, kLongStep) + skin) return {};

  const std::optional<Pose> change = predictedStepOf(world, ground.body, dt);
  const Vec3 belt = beltVelocity(world, ground, groundState.normal) * dt;
  if (!change && speed == 0) return belt;
  return change.value_or(Pose{}) * anchor - feet + belt;
}

Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt) {
  Vec3 velocity = solverVelocityAt(world.state, ground.body, point);
  if (pendingTarget(world, ground.body)) {
    const Vec3 speed = (*predictedStepOf(world, ground.body, dt) * point - point) / dt;
    velocity = boundedSpeed(speed.x, speed.y, speed.z);
  }
  return velocity + beltVelocity(world, ground, normal);
}

}  // namespace keel::detail
