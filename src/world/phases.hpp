// The phases of a step, in their order. Each lives in its topic's file.
#pragma once

#include "support/checker.hpp"
#include "world/world.hpp"

namespace keel::detail {

// commands.cpp
void applyPropertyWrites(World& world);
void applySleepCommands(World& world);
void applyForcesAndImpulses(World& world, float dt);

// kinematics.cpp
void feedKinematicTargets(World& world, float dt);

// publish.cpp
void admitSolvedBodies(World& world);

// contact_events.cpp
void collectContactEvents(World& world);

// publish.cpp
void publishMovedBodies(World& world, float dt);

// kinematics.cpp
void landKinematicTargets(World& world);

// publish.cpp
void setAsideNonFiniteBodies(World& world, Checker& check);

// trigger_events.cpp
void collectTriggerEvents(World& world);

}  // namespace keel::detail
