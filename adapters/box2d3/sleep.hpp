// Decides which bodies are awake. Box2D's own timers are off, and `Sleep` tells it which islands
// go to sleep.
//
// `BodySlot::asleep` is what the core believes. Box2D wakes whole islands, and does so for most
// edits, so between steps the two may differ. `beginStep` puts back to sleep what only Box2D woke.
//
// Box2D never looks at a sleeper's contacts, so one that was created, moved or edited in its sleep
// has `staleContacts`: woken, it would sink through its support for a step. It spends the next step
// `frozen` instead, awake in Box2D but with no mass to move, which finds its contacts.
#pragma once

#include <cstdint>
#include <span>

#include "box2d3/contacts.hpp"
#include "box2d3/state.hpp"

namespace keel::box2d3 {

class Sleep {
 public:
  Sleep(State& state, Contacts& contacts) : state_(state), contacts_(contacts) {}

  /// Wakes a body that is not static, and restarts its timer.
  static void wake(BodySlot& body);

  /// Stops a body. The body stays asleep unless it touches or is joined to one that is awake.
  void stop(BodySlot& body);

  /// Call this when Box2D may have woken the body, or when the body's contacts are out of date.
  void noteEdit(BodySlot& body);

  /// Call this before any edit that may end the body's contacts.
  void noteEditAround(BodySlot& body);
  void noteEditOfContacts(b2BodyId body);

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

  /// Forgets every edit, for a new Box2D world.
  void clear() { edited_.clear(); }

  void beginStep();

  /// Advances the timer of a body that the step moved.
  void noteMotion(BodySlot& body, const BodyMotion& motion);

  /// Puts to sleep the islands whose bodies are all ready, and says so in `moved`.
  void endStep(std::span<BodyMotion> moved);

 private:
  template <class Reach>
  bool reachNeighbours(const BodySlot& body, Reach reach);
  bool canFallAsleep(const BodySlot& body) const;
  bool isDisturbed(const BodySlot& body);
  void resolveEditedIsland(std::uint32_t seed);
  void sleepIsland();
  void clearMarks();

  State& state_;
  Contacts& contacts_;
  detail::Vector<std::uint32_t> edited_, frozen_, seeds_, island_, marked_;
};

}  // namespace keel::box2d3
