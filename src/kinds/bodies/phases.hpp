// What a step does for bodies before the solve and after it. step/step.cpp gives the order.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

void removeFallenBodies(World& world, Checker& check);  // falling.cpp
void collectFalls(World& world);                        // falling.cpp
void applyPropertyWrites(World& world);                 // commands.cpp
void applySleepCommands(World& world);                  // commands.cpp
void applyImpulses(World& world);                       // commands.cpp
void feedKinematicTargets(World& world, float dt);      // kinematics.cpp
void landKinematicTargets(World& world);                // kinematics.cpp

struct Effort {
  Vec3 force, torque;
};

/// Returns the part of a command's force and torque that its body takes in this step.
Effort effortOn(const World& world, const Command& command);

/// Makes the next step announce the sleepers that are below `destroyBelowHeight`. It visits every
/// body.
void noticeFallenSleepers(World& world);

}  // namespace keel::detail
