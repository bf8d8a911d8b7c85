// Writes of a body's pose and velocities, and the walk over bodies that move. Values are in the
// world's units and already checked.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "keel/body.hpp"
#include "support/checker.hpp"

namespace keel::detail {

// The highest speed that a simulation may reach, in SI units. It is above the limit on input.
inline constexpr float kMaxSimulatedSpeed = 10 * limits::kMaxSpeed;

// `writePose` and `writeLinear` set both the SI and the game form of the value. They do not tell
// the solver.
void writePose(const World& world, Motion& motion, const Pose& pose);
void writeLinear(const World& world, const BodySettings& settings, Motion& motion, Vec3 velocity);

/// Sets a velocity that the core worked out, in SI units.
void writeSolvedLinear(const World& world, Motion& motion, Vec3 velocity);

void placeBody(World& world, Checker& call, BodyId body, const Pose& pose, Wake wake);

/// Sets the given velocities, and drops the pending impulses on them. The body's type must be one
/// that `takesVelocity`.
void driveBody(World& world, BodyId body, std::optional<Vec3> linear, std::optional<Vec3> angular,
               Wake wake);

/// Gives the solver the velocities of an enabled kinematic body, which is awake while it has any.
void sendKinematicVelocity(World& world, BodyId body);

/// Returns the velocity, scaled down if need be so that no component exceeds `limits::kMaxSpeed`.
Vec3 boundedSpeed(double x, double y, double z);

/// Visits the enabled dynamic bodies whose sleep state is `asleep`, both when the walk begins and
/// when it reaches them.
void walkDynamicBodies(World& world, bool asleep, void* visitor,
                       void (*call)(void* visitor, RigidBody body, Vec3 centerOfMass));

}  // namespace keel::detail
