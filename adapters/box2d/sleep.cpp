// Box2D wakes every body that touches or is joined to an awake one, and carries on through
// kinematic bodies though not through static ones. Only such a whole island can stay asleep, so
// that is what sleeps here.
#include "box2d/sleep.hpp"

#include "box2d/internals/contact_list.hpp"

namespace keel::box2d {
namespace {

bool isStill(const b2Body& body) {
  return body.GetLinearVelocity() == b2Vec2(0, 0) && body.GetAngularVelocity() == 0;
}

bool canFallAsleep(const SolverSettings& settings, const BodySlot& slot, float dt) {
  if (slot.body->GetType() == b2_kinematicBody) return isStill(*slot.body);
  return planar::hasRested(settings, slot.restSeconds, dt);
}

void stop(b2Body& body) {
  // Box2D 2.4.1 keeps a sleeper's last sweep, and a bullet would drag it back along that. Setting
  // the transform clears the sweep.
  body.SetTransform(b2Vec2(body.GetPosition()), body.GetAngle());
  body.SetAwake(false);
}

template <class Visit>
bool allTouching(const b2Body& body, Visit passes) {
  for (const b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
    if (edge->contact->IsTouching() && edge->contact->IsEnabled() && !passes(*edge->other))
      return false;
  }
  return true;
}

template <class Visit>
bool allJoined(const b2Body& body, Visit passes) {
  for (const b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
    if (!passes(*edge->other)) return false;
  }
  return true;
}

void markIslands(State& state, float dt, detail::Vector<std::uint32_t>& island) {
  const auto ready = [&](const BodySlot& slot) { return canFallAsleep(state.settings, slot, dt); };
  const auto neighbours = [](const BodySlot& slot, auto reach) {
    const auto passes = [&](b2Body& other) { return !other.IsAwake() || reach(slotOf(other)); };
    return allTouching(*slot.body, passes) && allJoined(*slot.body, passes);
  };
  for (const std::uint32_t seed : state.awake)
    planar::gatherRestingIsland(state.bodies, seed, island, ready, neighbours);
}

}  // namespace

void wake(State& state, b2Body& body) {
  body.SetAwake(true);
  state.bodies[slotOf(body)].restSeconds = 0;
  if (state.bodies[slotOf(body)].awake()) return;
  AwakeList::add(state, slotOf(body));
  activateContacts(state, body);
}

void putToSleep(State& state, b2Body& body) {
  stop(body);
  AwakeList::remove(state, slotOf(body));
  deactivateContacts(state, body);
}

void putIdleBearersToSleep(State& state, const b2Body& sleeper) {
  const auto isIdle = [&state](b2Body& other) {
    return other.GetType() == b2_kinematicBody && state.bodies[slotOf(other)].awake() &&
           isStill(other);
  };
  const auto stopIdle = [&](b2Body& other) {
    if (isIdle(other)) putToSleep(state, other);
    return true;
  };
  allTouching(sleeper, stopIdle);
  allJoined(sleeper, stopIdle);
}

void undoWake(const State& state, b2Body& body) {
  if (body.IsAwake() && !state.bodies[slotOf(body)].awake()) body.SetAwake(false);
}

void markEdited(State& state, b2Body& body) {
  if (state.anyAsleep() && &body != state.ground) EditedList::add(state, slotOf(body));
}

void wakeIslands(State& state, std::size_t firstWoken) {
  const auto wakeOther = [&state](b2Body& other) {
    if (other.GetType() != b2_staticBody && !state.bodies[slotOf(other)].awake())
      wake(state, other);
    return true;
  };
  std::size_t next = state.world.GetJointCount() > 0 ? 0 : firstWoken;
  for (; next < state.awake.size() && state.anyAsleep(); ++next) {
    const b2Body& body = *state.bodies[state.awake[next]].body;
    if (next >= firstWoken) allTouching(body, wakeOther);
    allJoined(body, wakeOther);
  }
}

bool updateSleepTimer(const SolverSettings& settings, BodySlot& slot, float dt) {
  const b2Body& body = *slot.body;
  const bool resting = slot.canSleep && planar::isSlow(settings, toVec3(body.GetLinearVelocity()),
                                                       body.GetAngularVelocity());
  slot.restSeconds = resting ? slot.restSeconds + dt : 0;
  return canFallAsleep(settings, slot, dt);
}

void sleepRestingIslands(State& state, float dt, std::span<BodyMotion> moved,
                         detail::Vector<std::uint32_t>& scratch) {
  markIslands(state, dt, scratch);

  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < state.awake.size(); ++i) {
    BodySlot& slot = state.bodies[state.awake[i]];
    if (slot.mark == IslandMark::Reached) {
      stop(*slot.body);
      slot.awakeIndex = kUnlisted;
      deactivateContacts(state, *slot.body);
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
