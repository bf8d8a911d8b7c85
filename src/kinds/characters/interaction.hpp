// How a character acts on the bodies that it touches.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/probe.hpp"
#include "kinds/characters/records.hpp"

namespace keel::detail {

/// Brings the dynamic bodies among the probe's hits up to `velocity` along their normals, in order,
/// until `dt` of the character's strength is spent. `momentum.velocity` is what the hits left of
/// that velocity. Returns it with the speed put back at which they now give way. In SI units.
Vec3 pushObstacles(World& world, const CharacterRecord& character, const Probe& probe,
                   Vec3 velocity, float dt, Gait& gait);

/// Gives dynamic ground the reaction to a move's change of pace, or to its jump.
void pushGround(World& world, const CharacterRecord& before, float dt, Gait& gait);

/// Returns whether the body that the last move pushed has been held back by something behind it. An
/// impulse that suits its own mass will never move that.
bool isJammed(const State& state, const CharacterRecord& character);

/// Wakes the collider's body if it is dynamic, as when a weight on it has come, gone or shifted.
/// The collider may no longer exist.
void wakeBodyOf(State& state, ColliderId collider);

}  // namespace keel::detail
