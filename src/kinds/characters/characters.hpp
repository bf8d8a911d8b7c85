// Finding a character, and what it is made of.
#pragma once

#include <memory>
#include <optional>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Checks all of a description but its position. Null after refusing through `check`.
std::shared_ptr<const CharacterSpec> makeCharacterSpec(const World& world,
                                                       const CharacterDesc& desc, Checker& check);

/// Whether a character that is like this may have the collider.
inline bool matchesCollider(const CharacterSpec& spec, const ColliderDesc& collider) {
  return collider.shape == spec.shape && collider.offset == spec.offset &&
         collider.scale == Vec3{1, 1, 1} && !collider.sensor;
}

/// Null unless the body exists and is a character.
const CharacterRecord* findCharacter(const State& state, BodyId body);

/// The same, refusing through `check`. It makes the body the subject of later messages.
const CharacterRecord* requireCharacter(const World& world, BodyId body, Checker& check);

/// A character's only collider.
inline const ColliderRecord& colliderOf(const State& state, const CharacterRecord& character) {
  return state.colliders[*state.bodies[character.body].colliders.begin()];
}

/// As of its last move, in the world's units. Nothing if that collider has since been removed.
std::optional<Ground> groundOf(const World& world, const CharacterRecord& character);

}  // namespace keel::detail
