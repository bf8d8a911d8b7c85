// What a character does to dynamic bodies. It stops a skin short of them, so all of it is commands.
#pragma once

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

}  // namespace keel::detail
