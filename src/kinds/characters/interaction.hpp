// How a character acts on the bodies that it touches, and how its ground carries it.
#pragma once

#include <optional>
#include <span>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {

/// Brings the dynamic bodies among `hits` up to `velocity` along their normals, in order, until
/// `dt` of the character's strength is spent. In SI units.
void pushObstacles(World& world, const CharacterRecord& character, std::span<const Touch> hits,
                   Vec3 velocity, float dt);

/// Adds the character's weight to its ground's command for the next step. Standing still does not
/// keep the ground awake.
void applyWeightToGround(World& world, const CharacterRecord& character);

/// Wakes the ground's body, after a weight on it has come, gone or shifted. The collider may no
/// longer exist.
void wakeGround(State& state, ColliderId ground);

/// Returns the transform that a step of `dt` will apply to every point of the body, or nothing if
/// the body will not move or is gone.
std::optional<Pose> predictedStepOf(const World& world, BodyId body, float dt);

/// Returns how far the ground carries a character in this tick. The ground must still exist.
/// Returns nothing if it is no longer under the character, as after a teleport.
std::optional<Vec3> rideDisplacementOf(const World& world, const GroundState& groundState,
                                       Vec3 feet, float skin, float dt);

/// Returns the velocity of the ground's surface at `point`, including a conveyor's.
Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt);

}  // namespace keel::detail
