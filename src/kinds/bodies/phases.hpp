// What a step does for bodies before the solve and after it. step/step.cpp gives the order.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

void removeFallenBodies(World& world, Checker& check);  // falling.cpp
void collectFalls(World& world);                        // falling.cpp
void applyPropertyWrites(World& world);                 // commands.cpp
void applySleepCommands(World& world);                  // commands.cpp
void applyForcesAndImpulses(World& world, float dt);    // commands.cpp
void feedKinematicTargets(World& world, float dt);      // kinematics.cpp
void landKinematicTargets(World& world);                // kinematics.cpp

/// Makes the next step announce the sleepers that are below `destroyBelowHeight`. It visits every
/// body.
void noticeFallenSleepers(World& world);

}  // namespace keel::detail
