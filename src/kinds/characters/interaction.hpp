// How a character acts on the bodies that it touches, and how its ground carries it.
#pragma once

#include <optional>
#include <span>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {

/// Brings the dynamic bodies among `hits` up to `velocity` along their normals, in order, until
/// `dt` of the character's strength is spent. `momentum.velocity` is what the hits left of that
/// velocity. Returns it with the speed put back at which they now give way. In SI units.
Vec3 pushObstacles(World& world, const CharacterRecord& character, std::span<const Touch> hits,
                   Vec3 velocity, float dt, Gait& gait);

/// Gives dynamic ground the reaction to a move's change of pace, or to its jump.
void pushGround(World& world, const CharacterRecord& before, float dt, Gait& gait);

/// Returns whether the body that the last move pushed has been held back by something behind it. An
/// impulse that suits its own mass will never move that.
bool isJammed(const State& state, const Momentum& momentum);

inline bool isLightFor(const CharacterSpec& spec, const BodyRecord& body) {
  return body.dynamic() && spec.weighs && body.mass->mass < spec.mass.mass;
}

/// Returns whether a character goes wherever this ground goes. One that stands on a body lighter
/// than itself is moved only by the step, by their masses.
bool rides(const CharacterSpec& spec, const BodyRecord& ground);

/// Returns the velocity of a conveyor's surface, along the plane with this normal.
Vec3 beltVelocity(const World& world, const ColliderRecord& ground, Vec3 normal);

/// Wakes the collider's body if it is dynamic, as when a weight on it has come, gone or shifted.
/// The collider may no longer exist.
void wakeBodyOf(State& state, ColliderId collider);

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
