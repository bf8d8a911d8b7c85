#include "kinds/characters/pushers.hpp"

#include <algorithm>
#include <utility>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/shove_walk.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

struct Pushes {
  Vector<std::pair<BodyId, BodyId>> pairs;  // a character, and a kinematic body near it
};

bool isCharacterInWay(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return state.bodies[other.body].controller && mayBlock(state, own, other);
}

void findCharactersNear(World& world, BodyId id, Vector<std::pair<BodyId, BodyId>>& pairs) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[id];
  const std::optional<Pose> step =
      body.yields() ? std::nullopt : predictedStepOf(world, id, state.lastDt);
  if (!step) return;
  const Vec3 origin = state.motionOf(body).pose.position;
  const float shift = length(*step * origin - origin);
  const float turn = length(rotationBetween({}, normalized(step->rotation)));
  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId own : body.colliders) {
    const ColliderRecord& collider = state.colliders[own];
    if (collider.desc().sensor) continue;
    findInBounds(world, collider,
                 grown(collider.spec->shape.bounds, shift + turn * collider.spec->reach),
                 kTouchingMargin, isCharacterInWay, found);
    for (const ColliderId other : found) pairs.emplace_back(state.colliders[other].body, id);
  }
}

// Returns how a kinematic body's step pushes the character out of its way, and with which collider.
std::pair<Vec3, ColliderId> pushOf(World& world, const CharacterRecord& character, BodyId pusher) {
  const State& state = world.state;
  const Pose step = *predictedStepOf(world, pusher, state.lastDt);
  const Vec3 feet = targetOf(world, character.body);
  Probe probe(world, character, colliderOf(state, character), feet);
  probe.seeOnly(pusher);
  probe.lookAhead(pusher, step);
  probe.setDropping(Dropping::No, character.groundState.droppedFrom);

  // It has already ridden its carrier's step, unless something was in the way.
  const TickMove* move = charactersOf(state).tickMoves.find(character.body);
  if (move != nullptr && move->carrier == pusher) {
    const std::span inside = probe.overlap(feet, 0);
    if (inside.empty()) return {};
    return {inside[0].normal * (character.spec->skin - inside[0].gap), inside[0].collider};
  }

  // Seen from the pusher, the character comes from where it would have been carried to.
  const Vec3 center = feet + axisOf(state, character.bearing) * character.spec->halfHeight;
  const Vec3 carried = flatLinear(step * center - center, world.dimension);
  const float distance = length(carried);
  if (distance < kLeastShift) return {};
  const std::optional<Touch> hit = probe.sweep(feet + carried, -carried / distance, distance);
  if (!hit) return {};
  return {hit->normal * (dot(carried, hit->normal) * (1 - hit->distance / distance)),
          hit->collider};
}

void pushAside(World& world, BodyId body, BodyId pusher) {
  State& state = world.state;
  const CharacterRecord& character =
      editCharacters(state).table.edit(state.bodies[body].controller);
  const auto [push, collider] = pushOf(world, character, pusher);
  if (length(push) < kLeastShift) return;

  const ShoveWalk walk(world, character, push, pusher);
  Gait gait = character.gait();
  walk.keepFooting(gait);
  storeGait(state, character, gait);
  tickMoveOf(state, state.bodies[body]);
  place(world, Checker("step"), body,
        {walk.feet(), state.motionOf(state.bodies[body]).pose.rotation});
  wakeNeighbours(world, body);

  const Pushed* earlier = pushedOf(world).find(body);
  Pushed pushed = earlier != nullptr ? *earlier : Pushed{body};
  const float share = std::clamp(dot(walk.travel(), push) / lengthSquared(push), 0.0F, 1.0F);
  pushed.velocity += push * (share / state.lastDt);
  if (share < 0.1F) pushed.pinnedBy = collider;
  pushedOf(world).assign(pushed);
}

}  // namespace

void pushAside(World& world) {
  const State& state = world.state;
  auto& [pairs] = world.scratch.otherKinds.edit<Pushes>();
  pairs.clear();
  pushedOf(world).clear();
  for (const ActiveBody& entry : state.active) {
    if (entry.id && entry.awake && entry.type == BodyType::KinematicVelocity)
      findCharactersNear(world, entry.id, pairs);
  }
  for (const Command& command : state.commands) {
    if (command.id && command.target) findCharactersNear(world, command.id, pairs);
  }
  sortUnique(pairs);
  for (const auto& [character, pusher] : pairs) pushAside(world, character, pusher);
}

}  // namespace keel::detail
