// Finding a character, and what it is made of.
#pragma once

#include <memory>
#include <optional>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Checks all of a description but its position and its hit boxes. Returns null after refusing
/// through `check`.
std::shared_ptr<const CharacterSpec> makeCharacterSpec(const World& world, const Globals& globals,
                                                       const CharacterDesc& desc, Checker& check);

/// Returns whether the collider has the spec's shape and offset, is unscaled and is not a sensor.
inline bool matchesCollider(const CharacterSpec& spec, const ColliderDesc& collider) {
  return collider.shape == spec.shape && collider.offset == spec.offset &&
         collider.scale == Vec3{1, 1, 1} && !collider.sensor;
}

/// Returns the body's character, or null if the body is gone or is not a character.
const CharacterRecord* findCharacter(const State& state, BodyId body);

/// Returns the body's character, or null after refusing through `check`. It makes the body the
/// subject of later messages.
const CharacterRecord* requireCharacter(const World& world, BodyId body, Checker& check);

/// Returns `settings` with what the character's record and its body hold filled in.
CharacterDesc descOf(const World& world, const CharacterRecord& character,
                     const CharacterDesc& settings);

/// Applies all of the description but its position.
void editCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc,
                   bool mustFit);

/// Returns whether a character that stands this way could have this ground.
inline bool facesUp(const GroundState& standing, Up up) {
  return !standing.ground || up.heightOf(standing.groundPlane) >= kMinGroundNormalUp / 2;
}

/// Replaces what the character's last move left, and keeps the list of restless ones in step.
void storeGait(State& state, const CharacterRecord& character, const Gait& gait);

/// Returns the collider that is the character's shape.
inline const ColliderRecord& colliderOf(const State& state, const CharacterRecord& character) {
  return state.colliders[*state.bodies[character.body].colliders.begin()];
}

/// Returns what the character stood on after its last move, in game units. Returns nothing if it is
/// in the air, or that collider has since been removed.
std::optional<Ground> groundOf(const World& world, const CharacterRecord& character);

}  // namespace keel::detail
