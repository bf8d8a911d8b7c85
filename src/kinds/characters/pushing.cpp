// What a character does to dynamic bodies. It stops a skin short of them, so all of it is commands.
#include "kinds/characters/interaction.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "core/locks.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/characters/touch.hpp"
#include "math/lengths.hpp"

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

void push(World& world, BodyId body, Vec3 arm, Vec3 impulse) {
  Command& command = wakingCommand(world.state, body);
  command.impulse += flatLinear(impulse, world.dimension);
  command.angularImpulse += flatAngular(cross(arm, impulse), world.dimension);
}

// Returns the dynamic body that carries the character, and so takes the reaction of its legs.
const BodyRecord* footingOf(const State& state, const CharacterSpec& spec,
                            const GroundState& standing) {
  const BodyRecord* body = pushable(state, standing.ground);
  return body != nullptr && spec.weighs && rides(spec, *body) ? body : nullptr;
}

Vec3 armOfFeet(const State& state, const BodyRecord& ground, const GroundState& standing) {
  const Motion& motion = state.motionOf(ground);
  return motion.frame() * standing.anchor + standing.toPoint - centerOf(ground, motion);
}

}  // namespace

Vec3 pushObstacles(World& world, const CharacterRecord& character, const Probe& probe,
                   Vec3 velocity, float dt, Gait& gait) {
  State& state = world.state;
  Momentum& momentum = gait.momentum;
  const BodyRecord* footing = footingOf(state, *character.spec, gait.groundState);
  const Vector<Touch>& hits = probe.buffers().hits;
  const Vec3 carried = carriedVelocity(state, *character.spec, gait);
  Vec3 left = momentum.velocity;
  const Up up = upOf(state, character);
  const bool onlyPushes = std::ranges::all_of(hits, [&](const Touch& hit) {
    return hit.ground || pushable(state, hit.collider) != nullptr;
  });
  float strength = character.spec->maxPushForce * dt;
  for (const Touch& hit : hits) {
    const BodyRecord* body = hit.ground ? nullptr : pushable(state, hit.collider);
    if (body == nullptr || body == footing) continue;

    // What is lower than the character is pushed along, and not into the floor. A flat side is met
    // all along a line, of which the solver names any point; pushing at the height of the body's
    // centre does not tip it.
    const float rise = up.heightOf(hit.normal);
    const Vec3 direction = rise > 0 ? -normalized(up.horizontal(hit.normal)) : -hit.normal;
    const Vec3 center = centerOf(*body, state.motionOf(*body));
    Vec3 arm = hit.point - probe.leadOf(*body) * center;
    if (rise > -kMinGroundNormalUp) {
      const float feet =
          up.heightOf(state.motionOf(state.bodies[character.body]).pose.position - center);
      arm = up.horizontal(arm) +
            up.axis * std::clamp(0.0F, feet, feet + 2 * character.spec->halfHeight);
    }

    Vec3 present = solverVelocityAt(state, body->id, center + arm) - carried;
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
    push(world, body->id, arm, direction * impulse);
    if (footing != nullptr)
      push(world, footing->id, armOfFeet(state, *footing, gait.groundState), direction * -impulse);
    if (strength > 0 && character.spec->weighs) {
      momentum.pushed = hit.collider;
      momentum.pushedTo = flatLinear(direction * dot(velocity, direction), world.dimension);
    }
  }
  return left;
}

// A game starts and stops a walk at once, which no legs could do. So the ground gets that impulse
// at the character's strength, and a heavy crate is not kicked from under it.
void pushGround(World& world, const CharacterRecord& before, float dt, Gait& gait) {
  const State& state = world.state;
  const CharacterSpec& spec = *before.spec;
  const Up up = upOf(state, before);
  const BodyRecord* from = footingOf(state, spec, before.groundState);
  const BodyRecord* footing = footingOf(state, spec, gait.groundState);
  Vec3& owed = gait.momentum.owed;
  if (footing != from) {
    const Vec3 gained = carriedVelocity(state, spec, gait) - carriedVelocity(state, spec, before);
    owed = footing != nullptr ? up.horizontal(gained) * -spec.mass.mass : Vec3{};
  }

  const float leap = up.heightOf(gait.momentum.velocity - before.groundState.velocity);
  const bool jumped = !gait.groundState.ground && up.heightOf(gait.momentum.velocity) > 0;
  if (from != nullptr && jumped && leap > 0) {
    const Vec3 arm = armOfFeet(state, *from, before.groundState);
    const float give = dot(response(world, *from, arm, up.axis, cross(arm, up.axis)), up.axis);
    push(world, from->id, arm, up.axis * (-leap / std::max(give, 1 / spec.mass.mass)));
  }
  if (footing == nullptr) return;

  constexpr float kUnfelt = 1e-3F;  // metres a second
  owed += up.horizontal(before.momentum.velocity - gait.momentum.velocity) * spec.mass.mass;
  if (length(owed) < kUnfelt * spec.mass.mass) return;
  const Vec3 paid = atMost(owed, spec.maxPushForce * dt);
  owed -= paid;
  push(world, footing->id, armOfFeet(state, *footing, gait.groundState), paid);
}

bool isJammed(const State& state, const CharacterRecord& character) {
  const Momentum& momentum = character.momentum;
  const BodyRecord* body = pushable(state, momentum.pushed);
  if (body == nullptr || state.commands.find(body->id) != nullptr) return false;
  const Vec3 velocity =
      state.motionOf(*body).linear - carriedVelocity(state, *character.spec, character);
  return dot(velocity, momentum.pushedTo) < lengthSquared(momentum.pushedTo) / 4;
}

void wakeBodyOf(State& state, ColliderId collider) {
  if (const BodyRecord* body = pushable(state, collider)) wakingCommand(state, body->id);
}

}  // namespace keel::detail
