// Box2D wakes every body that touches or is joined to an awake one, and carries on through
// kinematic bodies though not through static ones. Only such a whole island can stay asleep, so
// that is what sleeps here.
#include "sleep.hpp"

#include <cmath>

namespace keel::box2d {
namespace {

bool isStill(const b2Body& body) {
  return body.GetLinearVelocity() == b2Vec2(0, 0) && body.GetAngularVelocity() == 0;
}

bool isReady(const SolverSettings& settings, const BodySlot& slot) {
  if (slot.body->GetType() == b2_kinematicBody) return isStill(*slot.body);
  return slot.restSeconds > 0 && slot.restSeconds >= settings.sleepSeconds;
}

void stop(b2Body& body) {
  // Box2D 2.4.1 keeps a sleeper's last sweep, and a bullet would drag it back along that. Setting
  // the transform clears the sweep.
  body.SetTransform(b2Vec2(body.GetPosition()), body.GetAngle());
  body.SetAwake(false);
}

/// Adds a neighbour to the island if it is awake. False if it must stay awake.
bool reach(State& state, b2Body& neighbour, std::vector<std::uint32_t>& island) {
  if (!neighbour.IsAwake()) return true;
  BodySlot& slot = state.bodies[slotOf(neighbour)];
  if (slot.mark == IslandMark::Reached) return true;
  if (slot.mark == IslandMark::Restless || !isReady(state.settings, slot)) return false;
  slot.mark = IslandMark::Reached;
  island.push_back(slotOf(neighbour));
  return true;
}

/// Gathers the awake bodies that touch or are joined to `island`'s, until it meets one that must
/// stay awake. Stopping there, and marking the others, keeps the search linear over a restless
/// pile.
bool gatherRestingIsland(State& state, std::vector<std::uint32_t>& island) {
  for (std::size_t next = 0; next < island.size(); ++next) {
    const b2Body& body = *state.bodies[island[next]].body;
    for (const b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
      if (!edge->contact->IsTouching() || !edge->contact->IsEnabled()) continue;
      if (!reach(state, *edge->other, island)) return false;
    }
    for (const b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
      if (!reach(state, *edge->other, island)) return false;
    }
  }
  return true;
}

void markIslands(State& state, std::vector<std::uint32_t>& island) {
  for (const std::uint32_t seed : state.awake) {
    BodySlot& slot = state.bodies[seed];
    if (slot.mark != IslandMark::Unseen || !isReady(state.settings, slot)) continue;
    slot.mark = IslandMark::Reached;
    island.assign(1, seed);
    if (gatherRestingIsland(state, island)) continue;
    for (const std::uint32_t member : island) state.bodies[member].mark = IslandMark::Restless;
  }
}

}  // namespace

void wake(State& state, b2Body& body) {
  body.SetAwake(true);
  state.bodies[slotOf(body)].restSeconds = 0;
  AwakeList::add(state, slotOf(body));
}

void putToSleep(State& state, b2Body& body) {
  stop(body);
  AwakeList::remove(state, slotOf(body));
}

void undoWake(const State& state, b2Body& body) {
  if (body.IsAwake() && !state.bodies[slotOf(body)].awake()) body.SetAwake(false);
}

bool updateRest(const SolverSettings& settings, BodySlot& slot, float dt) {
  const b2Body& body = *slot.body;
  const float linear = settings.sleepLinearThreshold;
  const bool resting = slot.canSleep &&
                       body.GetLinearVelocity().LengthSquared() <= linear * linear &&
                       std::abs(body.GetAngularVelocity()) <= settings.sleepAngularThreshold;
  slot.restSeconds = resting ? slot.restSeconds + dt : 0;
  return isReady(settings, slot);
}

void sleepRestingIslands(State& state, std::span<BodyMotion> moved,
                         std::vector<std::uint32_t>& scratch) {
  markIslands(state, scratch);

  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < state.awake.size(); ++i) {
    BodySlot& slot = state.bodies[state.awake[i]];
    if (slot.mark == IslandMark::Reached) {
      stop(*slot.body);
      slot.awakeIndex = kUnlisted;
      moved[i] = motionOf(slot);
    } else {
      slot.awakeIndex = kept;
      state.awake[kept++] = state.awake[i];
    }
    slot.mark = IslandMark::Unseen;
  }
  state.awake.resize(kept);
}

}  // namespace keel::box2d
