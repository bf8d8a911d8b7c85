// What a step does about contacts, sensors and sleep. step/step.cpp gives the order.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

void collectContactEvents(World& world);     // contact_events.cpp
void collectTriggerEvents(World& world);     // trigger_events.cpp
void keepConveyedBodiesAwake(World& world);  // sleep.cpp
void collectSleepEvents(World& world);       // sleep.cpp

/// Updates the collider's bounds in the sensor tree if it is an enabled sensor, and otherwise
/// removes it from the tree.
void indexSensor(World& world, const ColliderRecord& collider);

}  // namespace keel::detail
