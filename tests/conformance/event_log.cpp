#include "conformance/event_log.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace keel::conformance {
namespace {

template <class Event>
auto keyOf(const Event& event) {
  if constexpr (requires { event.a; }) {
    return std::pair{event.a.collider, event.b.collider};
  } else if constexpr (requires { event.sensor; }) {
    return std::pair{event.sensor.collider, event.other.collider};
  } else if constexpr (requires { event.water; }) {
    return std::pair{event.body, event.water};
  } else if constexpr (requires { event.joint; }) {
    return event.joint;
  } else {
    return event.body;
  }
}

template <class Event>
std::span<const Event> keep(const PhysicsWorld& world, std::vector<Event>& kept) {
  const std::span<const Event> events = world.events<Event>();
  const auto misplaced = [](const Event& a, const Event& b) { return keyOf(a) >= keyOf(b); };
  EXPECT_TRUE(std::adjacent_find(events.begin(), events.end(), misplaced) == events.end())
      << "events of one kind must come once each, by ascending ids";
  kept.insert(kept.end(), events.begin(), events.end());
  return events;
}

}  // namespace

void EventLog::record(const PhysicsWorld& world) {
  for (const CollisionEnd& event : keep(world, ends)) {
    EXPECT_EQ(touching_.erase(keyOf(event)), 1U) << "an end without a start";
  }
  for (const TriggerExit& event : keep(world, exits)) {
    EXPECT_EQ(overlapping_.erase(keyOf(event)), 1U) << "an exit without an enter";
  }
  for (const CollisionStart& event : keep(world, starts)) {
    EXPECT_TRUE(event.a.collider < event.b.collider) << "`a` must have the lower collider id";
    EXPECT_TRUE(touching_.insert(keyOf(event)).second) << "two starts without an end";
  }
  for (const TriggerEnter& event : keep(world, enters)) {
    EXPECT_TRUE(overlapping_.insert(keyOf(event)).second) << "two enters without an exit";
  }
  for (const CollisionStay& event : keep(world, stays)) {
    EXPECT_TRUE(touching_.contains(keyOf(event))) << "a stay without a start";
  }
  keep(world, wakes);
  keep(world, sleeps);
  keep(world, breaks);
  keep(world, falls);
  keep(world, crushes);
  for (const WaterExit& event : keep(world, surfacings)) {
    EXPECT_EQ(wet_.erase(keyOf(event)), 1U) << "out of water that it was not in";
  }
  for (const WaterEnter& event : keep(world, splashes)) {
    EXPECT_TRUE(wet_.insert(keyOf(event)).second) << "into water that it was already in";
  }
}

void EventLog::clear() {
  starts.clear();
  stays.clear();
  ends.clear();
  enters.clear();
  exits.clear();
  sleeps.clear();
  wakes.clear();
  breaks.clear();
  falls.clear();
  crushes.clear();
  splashes.clear();
  surfacings.clear();
}

}  // namespace keel::conformance
