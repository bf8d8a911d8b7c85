#include "kinds/characters/riding.hpp"

#include <algorithm>

#include "contacts/rules.hpp"
#include "core/locks.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"

namespace keel::detail {
namespace {

std::optional<Pose> pendingTarget(const World& world, BodyId body) {
  const Command* command = world.state.commands.find(body);
  if (command == nullptr || !command->target) return {};
  return toSolverPose(*command->target, world.dimension, world.si);
}

// Returns how fast the ground has lately moved. A character may have only just set off.
float speedOfGround(const State& state, BodyId body, Vec3 point, float dt) {
  const float speed = length(solverVelocityAt(state, body, point));
  const TickMove* move = charactersOf(state).tickMoves.find(body);
  if (move == nullptr) return speed;
  return std::max(speed,
                  length(state.motionOf(state.bodies[body]).pose.position - move->start) / dt);
}

// Going by the anchor makes up for whatever the last ride missed: a target that was set after the
// move, or a dynamic body that did not keep its velocity.
std::optional<Ride> rideOnGround(const World& world, const CharacterRecord& character, float dt) {
  const State& state = world.state;
  const Vec3 carried = character.momentum.carried * dt;
  if (carried != Vec3{}) return Ride{carried, carried};
  const GroundState& standing = character.groundState;
  const ColliderRecord* ground = state.colliders.find(standing.ground);
  if (ground == nullptr) return {};
  const BodyRecord& body = state.bodies[ground->body];
  if (!canCarry(body, *ground) || !rides(*character.spec, body)) return {};

  constexpr float kLongStep = 0.05F;  // seconds that the last step may have been
  const Vec3 feet = state.motionOf(state.bodies[character.body]).pose.position;
  const Vec3 anchor = state.motionOf(body).frame() * standing.anchor;
  const float speed = speedOfGround(state, body.id, anchor, dt);
  if (length(anchor - feet) > 2 * speed * std::max(dt, kLongStep) + character.spec->skin) return {};

  const std::optional<Pose> change = predictedStepOf(world, body.id, dt);
  const Vec3 belt = beltVelocity(world, *ground, standing.normal) * dt;
  if (!change && speed == 0) return Ride{belt, belt};
  const Vec3 end = change.value_or(Pose{}) * anchor;
  return Ride{end - feet + belt, end - anchor + belt};
}

// Returns the character whose head this one rides on, or null.
const CharacterRecord* bearerOf(const State& state, const CharacterRecord& character) {
  const ColliderRecord* ground = state.colliders.find(character.groundState.ground);
  return ground != nullptr ? findCharacter(state, ground->body) : nullptr;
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

Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt) {
  Vec3 velocity = solverVelocityAt(world.state, ground.body, point);
  if (pendingTarget(world, ground.body)) {
    const Vec3 speed = (*predictedStepOf(world, ground.body, dt) * point - point) / dt;
    velocity = boundedSpeed(speed.x, speed.y, speed.z);
  }
  return velocity + beltVelocity(world, ground, normal);
}

Vec3 carriedVelocity(const State& state, const CharacterSpec& spec, const Gait& gait) {
  const ColliderRecord* ground = state.colliders.find(gait.groundState.ground);
  return ground != nullptr && rides(spec, state.bodies[ground->body]) ? gait.groundState.velocity
                                                                      : gait.momentum.carried;
}

// Characters that stand on each other move in any order, so each adds the rides that those below it
// have yet to make.
std::optional<Ride> rideOf(const World& world, const CharacterRecord& character, float dt) {
  constexpr int kTallestTower = 32;
  const State& state = world.state;
  std::optional<Ride> ride = rideOnGround(world, character, dt);
  const CharacterRecord* below = ride ? bearerOf(state, character) : nullptr;
  for (int level = 1; below != nullptr && level < kTallestTower; ++level) {
    if (const TickMove* move = charactersOf(state).tickMoves.find(below->body)) {
      ride->drift += move->drift;
      break;
    }
    const std::optional<Ride> next = rideOnGround(world, *below, dt);
    if (!next) break;
    ride->shift += next->shift;
    ride->drift += next->drift;
    below = bearerOf(state, *below);
  }
  return ride;
}

// The side of a dynamic body is pushed instead, which goes by their velocities already.
Vec3 boardingShiftOf(const World& world, const CharacterRecord& character, const Touch& touch,
                     float dt) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[state.colliders[touch.collider].body];
  if (body.controller || (body.dynamic() && !touch.ground) || !rides(*character.spec, body))
    return {};
  const std::optional<Pose> step = predictedStepOf(world, body.id, dt);
  if (!step) return {};
  const Vec3 feet = state.motionOf(state.bodies[character.body]).pose.position;
  return flatLinear(*step * feet - feet, world.dimension);
}

// A conveyor may be one collider of a whole level, so its body is not aboard.
std::optional<Carriage> carriageOf(const World& world, const CharacterSpec& spec,
                                   const TickMove& move, float dt) {
  const BodyRecord* carrier = world.state.bodies.find(move.carrier);
  const bool isLight = carrier != nullptr && isLightFor(spec, *carrier);
  if (const auto step = isLight ? std::nullopt : predictedStepOf(world, move.carrier, dt))
    return Carriage{*step, move.carrier, move.start, dt};
  if (move.drift == Vec3{}) return {};
  return Carriage{{move.drift}, isLight ? move.carrier : BodyId{}, move.start, dt};
}

// A small body may spin fast, so a dynamic one is judged at its centre.
Passenger passengerOf(const World& world, const Carriage& carriage, const BodyRecord& body) {
  if (body.id == carriage.carrier) return Passenger::Behind;
  if (carriage.dt == 0 || body.settings->type == BodyType::Static) return Passenger::No;
  const State& state = world.state;
  const Vec3 point = body.dynamic() ? centerOf(body, state.motionOf(body)) : carriage.feet;
  const TickMove* move = body.controller ? charactersOf(state).tickMoves.find(body.id) : nullptr;
  Vec3 own;
  if (move != nullptr) {
    own = move->drift;
  } else if (const CharacterRecord* character = findCharacter(state, body.id)) {
    own = rideOf(world, *character, carriage.dt).value_or(Ride{}).drift;
  } else if (const std::optional<Pose> step = predictedStepOf(world, body.id, carriage.dt)) {
    own = *step * point - point;
  }
  if (!keepsUp(own, carriage.motion * point - point)) return Passenger::No;
  return move != nullptr ? Passenger::Ahead : Passenger::Behind;
}

}  // namespace keel::detail
