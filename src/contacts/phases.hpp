// What a step does about contacts, sensors and sleep. step/step.cpp gives the order.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

void collectContactEvents(World& world);     // contact_events.cpp
void collectTriggerEvents(World& world);     // trigger_events.cpp
void keepConveyedBodiesAwake(World& world);  // sleep.cpp
void collectSleepEvents(World& world);       // sleep.cpp

/// Returns whether the game wants `CollisionStay` events.
inline bool reportsStays(const World& world) {
  return world.pollsStays || world.dispatcher.anyoneListensFor(EventKind::CollisionStay);
}

/// Returns whether the solver made the motion of either body invalid in this step.
bool involvesNonFinite(const World& world, TouchingPair pair);

/// Appends the points of an entry of `StepOutput::touching`, whether the adapter or the core has
/// them.
void describeTouch(World& world, std::size_t index, ContactPhase phase,
                   std::vector<ContactPoint>& points);

/// Takes the pieces of the first pair off `remaining`, which is sorted by pair. Leaves their points
/// in `Scratch::points`, deepest first and with the lower id as `a`, and returns the first piece.
WantedContact gatherNextPair(World& world, std::span<const WantedContact>& remaining);

/// Updates the collider's bounds in the sensor tree if it is an enabled sensor, and otherwise
/// removes it from the tree.
void indexSensor(World& world, const ColliderRecord& collider);

}  // namespace keel::detail
