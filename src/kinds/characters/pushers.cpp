#include "kinds/characters/pushers.hpp"

#include <algorithm>
#include <utility>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/characters/shove_walk.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// What a body does to a character that is in its way.
struct Push {
  BodyId character{}, pusher{};
  Vec3 shift{};
  ColliderId by{};
};

struct Pushes {
  Vector<Push> chain;                       // one kinematic body's push, as characters pass it on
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

// Seen from the pusher, the character comes from where it would have been `carried` to.
Push sweptPush(Probe& probe, BodyId character, BodyId pusher, Vec3 feet, Vec3 carried) {
  const float distance = length(carried);
  if (distance < kLeastShift) return {};
  const std::optional<Touch> hit = probe.sweep(feet + carried, -carried / distance, distance);
  if (!hit) return {};
  return {character, pusher,
          hit->normal * (dot(carried, hit->normal) * (1 - hit->distance / distance)),
          hit->collider};
}

// Returns how a kinematic body's step pushes the character out of its way.
Push pushOf(World& world, const CharacterRecord& character, BodyId pusher) {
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
    return {character.body, pusher, inside[0].normal * (character.spec->skin - inside[0].gap),
            inside[0].collider};
  }

  // Another part of the same train pushes only by what it gains on the character's ride.
  const Vec3 center = feet + axisOf(state, character.bearing) * character.spec->halfHeight;
  Vec3 carried = flatLinear(step * center - center, world.dimension);
  const std::optional<Carriage> carriage =
      move != nullptr ? carriageOf(world, *character.spec, *move, state.lastDt) : std::nullopt;
  if (carriage && passengerOf(world, *carriage, state.bodies[pusher]) != Passenger::No)
    carried -= move->drift;
  return sweptPush(probe, character.body, pusher, feet, carried);
}

// Returns how far the character went.
Vec3 giveWay(World& world, const Push& push) {
  State& state = world.state;
  const BodyId body = push.character;
  const CharacterRecord& character =
      editCharacters(state).table.edit(state.bodies[body].controller);
  const ShoveWalk walk(world, character, push.shift, push.pusher);
  Gait gait = character.gait();
  walk.keepFooting(gait);
  storeGait(state, character, gait);
  tickMoveOf(state, state.bodies[body]);
  place(world, Checker("step"), body,
        {walk.feet(), state.motionOf(state.bodies[body]).pose.rotation});
  wakeNeighbours(world, body);

  const Pushed* earlier = pushedOf(world).find(body);
  Pushed pushed = earlier != nullptr ? *earlier : Pushed{body};
  const float share =
      std::clamp(dot(walk.travel(), push.shift) / lengthSquared(push.shift), 0.0F, 1.0F);
  pushed.velocity += push.shift * (share / state.lastDt);
  if (share < 0.1F) pushed.pinnedBy = push.by;
  pushedOf(world).assign(pushed);
  return walk.travel();
}

// Adds the pushes that a character has given others by going `travel`.
void passPushOn(World& world, BodyId pusher, Vec3 travel, Vector<Push>& chain) {
  const State& state = world.state;
  const ColliderRecord& own = colliderOf(state, *findCharacter(state, pusher));
  Vector<ColliderId>& found = world.scratch.neighbours;
  findInBounds(world, own, grown(own.spec->shape.bounds, length(travel)), kTouchingMargin,
               isCharacterInWay, found);
  for (const ColliderId id : found) {
    const CharacterRecord& other = *findCharacter(state, state.colliders[id].body);

    const Vec3 feet = targetOf(world, other.body);
    Probe probe(world, other, state.colliders[id], feet + travel);
    probe.seeOnly(pusher);
    chain.push_back(sweptPush(probe, other.body, pusher, feet, travel));
  }
}

void pushChain(World& world, const Push& first, Vector<Push>& chain) {
  constexpr int kMostPushes = 256;
  chain.assign(1, first);
  int made = 0;
  for (std::size_t next = 0; next < chain.size() && made < kMostPushes; ++next) {
    const Push push = chain[next];
    if (length(push.shift) < kLeastShift) continue;
    ++made;
    passPushOn(world, push.character, giveWay(world, push), chain);
  }
}

}  // namespace

void pushAside(World& world) {
  const State& state = world.state;
  auto& [chain, pairs] = world.scratch.otherKinds.edit<Pushes>();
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
  for (const auto& [character, pusher] : pairs)
    pushChain(world, pushOf(world, *findCharacter(state, character), pusher), chain);
}

}  // namespace keel::detail
