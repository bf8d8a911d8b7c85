// What a character does to dynamic bodies. It stops a skin short of them, so all of it is commands.
#include "kinds/characters/interaction.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "core/locks.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {
namespace {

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

Vec3 pushObstacles(World& world, const CharacterRecord& character, std::span<const Touch> hits,
                   Vec3 velocity, float dt, Momentum& momentum) {
  State& state = world.state;
  Vec3 left = momentum.velocity;
  const Up up = upOf(state, character);
  const bool onlyPushes = std::ranges::all_of(hits, [&](const Touch& hit) {
    return hit.ground || pushable(state, hit.collider) != nullptr;
  });
  float strength = character.spec->maxPushForce * dt;
  for (const Touch& hit : hits) {
    const BodyRecord* body = hit.ground ? nullptr : pushable(state, hit.collider);
    if (body == nullptr) continue;

    // What is lower than the character is pushed along, and not into the floor. A flat side is met
    // all along a line, of which the solver names any point; pushing at the height of the body's
    // centre does not tip it.
    const float rise = up.heightOf(hit.normal);
    const Vec3 direction = rise > 0 ? -normalized(up.horizontal(hit.normal)) : -hit.normal;
    const Vec3 center = centerOf(*body, state.motionOf(*body));
    Vec3 arm = hit.point - center;
    if (rise > -kMinGroundNormalUp) {
      const float feet =
          up.heightOf(state.motionOf(state.bodies[character.body]).pose.position - center);
      arm = up.horizontal(arm) +
            up.axis * std::clamp(0.0F, feet, feet + 2 * character.spec->halfHeight);
    }

    Vec3 present = solverVelocityAt(state, body->id, center + arm);
    if (const Command* pending = state.commands.find(body->id))
      present += response(world, *body, arm, pending->impulse, pending->angularImpulse);
    const Vec3 moment = cross(arm, direction);
    const float give = dot(response(world, *body, arm, direction, moment), direction);
    const float lag = dot(velocity - present, direction);
    if (give <= 0 || dot(velocity, direction) <= 0) continue;

    const float impulse = std::clamp(lag / give, 0.0F, strength);
    const float yielding = dot(velocity - left, direction) - std::max(lag - impulse * give, 0.0F);
    if (onlyPushes && yielding > 0) left += direction * yielding;
    if (impulse == 0) continue;

    strength -= impulse;
    Command& command = wakingCommand(state, body->id);
    command.impulse += flatLinear(direction * impulse, world.dimension);
    command.angularImpulse += flatAngular(moment * impulse, world.dimension);
    if (strength > 0 && character.spec->weighs) {
      momentum.pushed = hit.collider;
      momentum.pushedTo = flatLinear(direction * dot(velocity, direction), world.dimension);
    }
  }
  return left;
}

bool isJammed(const State& state, const Momentum& momentum) {
  const BodyRecord* body = pushable(state, momentum.pushed);
  return body != nullptr && state.commands.find(body->id) == nullptr &&
         dot(state.motionOf(*body).linear, momentum.pushedTo) <
             lengthSquared(momentum.pushedTo) / 4;
}

void wakeBodyOf(State& state, ColliderId collider) {
  if (const BodyRecord* body = pushable(state, collider)) wakingCommand(state, body->id);
}

}  // namespace keel::detail
