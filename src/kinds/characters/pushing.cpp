// What a character does to dynamic bodies. It stops a skin short of them, so all of it is commands.
#include "kinds/characters/interaction.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "core/locks.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {
namespace {

// The most that a character weighs on a body, in multiples of that body's mass. A weight is a force
// with no inertia behind it, so it would fling a much lighter body.
constexpr float kMostMassRatio = 100;

// Returns the collider's body if the collider exists and the body is dynamic and enabled, or else
// null.
const BodyRecord* pushable(const State& state, ColliderId id) {
  const ColliderRecord* collider = state.colliders.find(id);
  if (collider == nullptr) return nullptr;
  const BodyRecord& body = state.bodies[collider->body];
  return body.dynamic() && body.settings->enabled ? &body : nullptr;
}

Command& wakingCommand(State& state, BodyId body) {
  Command& command = commandFor(state, body);
  command.requestWake();
  return command;
}

// Returns how a linear and an angular impulse change the velocity of the point at `arm` from the
// body's centre.
Vec3 response(const World& world, const BodyRecord& body, Vec3 arm, Vec3 linear, Vec3 angular) {
  const BodySettings& settings = *body.settings;
  const Quat axes = world.state.motionOf(body).frame().rotation * body.mass->axes;
  const Vec3 local = inverse(axes) * freeAngular(angular, settings, world.dimension);
  const auto over = [](float impulse, float moment) { return moment > 0 ? impulse / moment : 0; };
  const Vec3 moments = body.mass->moments;
  const Vec3 spin =
      axes * Vec3{over(local.x, moments.x), over(local.y, moments.y), over(local.z, moments.z)};
  return freeLinear(linear, settings, world.dimension) / body.mass->mass +
         cross(freeAngular(spin, settings, world.dimension), arm);
}

}  // namespace

void pushObstacles(World& world, const CharacterRecord& character, std::span<const Touch> hits,
                   Vec3 velocity, float dt) {
  State& state = world.state;
  float strength = character.spec->maxPushForce * dt;
  for (const Touch& hit : hits) {
    const BodyRecord* body = hit.ground ? nullptr : pushable(state, hit.collider);
    if (body == nullptr) continue;

    // What is lower than the character is pushed along, and not into the floor. A flat side is met
    // all along a line, of which the solver names any point; pushing at the height of the body's
    // centre does not tip it.
    const Vec3 direction = hit.normal.y > 0 ? -normalized(horizontal(hit.normal)) : -hit.normal;
    const Vec3 center = centerOf(*body, state.motionOf(*body));
    Vec3 arm = hit.point - center;
    if (hit.normal.y > -kMinGroundNormalUp) {
      const ColliderRecord& own = colliderOf(state, character);
      const Bounds reach = transformed(own.spec->shape.bounds, state.poseOf(own));
      arm.y = std::clamp(center.y, reach.low.y, reach.high.y) - center.y;
    }

    Vec3 present = solverVelocityAt(state, body->id, center + arm);
    if (const Command* pending = state.commands.find(body->id))
      present += response(world, *body, arm, pending->impulse, pending->angularImpulse);
    const Vec3 moment = cross(arm, direction);
    const float give = dot(response(world, *body, arm, direction, moment), direction);
    const float lag = dot(velocity - present, direction);
    if (give <= 0 || lag <= 0 || strength <= 0 || dot(velocity, direction) <= 0) continue;

    const float impulse = std::min(lag / give, strength);
    strength -= impulse;
    Command& command = wakingCommand(state, body->id);
    command.impulse += flatLinear(direction * impulse, world.dimension);
    command.angularImpulse += flatAngular(moment * impulse, world.dimension);
  }
}

void applyWeightToGround(World& world, const CharacterRecord& character) {
  State& state = world.state;
  const BodyRecord* ground = pushable(state, character.groundState.ground);
  if (ground == nullptr) return;
  const Vec3 weight =
      state.gravity * std::min(character.spec->mass, kMostMassRatio * ground->mass->mass);
  const Vec3 point =
      state.motionOf(state.bodies[character.body]).pose.position + character.groundState.toPoint;
  Command& command = commandFor(state, ground->id);
  command.force += weight;
  command.torque += cross(point - centerOf(*ground, state.motionOf(*ground)), weight);
}

void wakeGround(State& state, ColliderId ground) {
  if (const BodyRecord* body = pushable(state, ground)) wakingCommand(state, body->id);
}

}  // namespace keel::detail
