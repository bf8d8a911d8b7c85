// Writes of a body's pose and velocities. Values are in the world's units and already checked.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "keel/body.hpp"
#include "support/checker.hpp"

namespace keel::detail {

// A simulation can take a body past the limit on input, but not past this. In SI units.
inline constexpr float kMaxSimulatedSpeed = 10 * limits::kMaxSpeed;

// These fill in both forms of the value, and tell nobody.
void writePose(const World& world, Motion& motion, const Pose& pose);
void writeLinear(const World& world, const BodySettings& settings, Motion& motion, Vec3 velocity);

/// Sets a velocity that the core worked out, in SI units.
void writeSolvedLinear(const World& world, Motion& motion, Vec3 velocity);

void placeBody(World& world, Checker& call, BodyId body, const Pose& pose, Wake wake);

/// For a body that takes a velocity.
void driveBody(World& world, BodyId body, std::optional<Vec3> linear, std::optional<Vec3> angular,
               Wake wake);

/// Gives the solver the velocities of an enabled kinematic body, which is awake while it has any.
void sendKinematicVelocity(World& world, BodyId body);

/// Scaled down, if need be, to `limits::kMaxSpeed`.
Vec3 boundedSpeed(double x, double y, double z);

}  // namespace keel::detail
