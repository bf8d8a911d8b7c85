// The phases of a step, in their order. Each lives in its topic's file.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

void removeFallenBodies(World& world, Checker& check);  // falling.cpp
void driveCharacters(World& world);                     // character/drive.cpp
void applyPropertyWrites(World& world);                 // commands.cpp
void applySleepCommands(World& world);                  // commands.cpp
void sampleForceFields(World& world);                   // fields/fields.cpp
void applyForcesAndImpulses(World& world, float dt);    // commands.cpp
void feedKinematicTargets(World& world, float dt);      // kinematics.cpp
void driveJoints(World& world, float dt);               // joints/joint_phases.cpp

void admitSolvedBodies(World& world);                        // publish.cpp
void collectContactEvents(World& world);                     // events/contact_events.cpp
void publishMovedBodies(World& world, float dt);             // publish.cpp
void landKinematicTargets(World& world);                     // kinematics.cpp
void setAsideNonFiniteBodies(World& world, Checker& check);  // publish.cpp
void keepConveyedBodiesAwake(World& world);                  // sleep.cpp
void collectTriggerEvents(World& world);                     // events/trigger_events.cpp
void collectFalls(World& world);                             // falling.cpp
void countHingeTurns(World& world, float dt);                // joints/joint_phases.cpp
void breakOverloadedJoints(World& world, Checker& check);    // joints/joint_phases.cpp
void collectSleepEvents(World& world);                       // sleep.cpp

}  // namespace keel::detail
