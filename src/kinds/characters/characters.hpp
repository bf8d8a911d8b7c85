// What the rest of the core needs to know about characters.
#pragma once

#include <memory>
#include <optional>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Checks all of a description but its position. Null after refusing through `check`.
std::shared_ptr<const CharacterSpec> makeCharacterSpec(const World& world,
                                                       const CharacterDesc& desc, Checker& check);

/// Whether a character that is like this may have the collider.
inline bool suits(const CharacterSpec& spec, const ColliderDesc& collider) {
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

// These pass anything for a body that is not a character, and otherwise refuse what would stop it
// being one.

bool checkCharacterType(const BodyRecord& body, BodyType type, Checker& check);
bool checkCharacterRotation(const BodyRecord& body, Quat rotation, Checker& check);
bool checkCharacterCollider(const State& state, const BodyRecord& body, const ColliderDesc& desc,
                            Checker& check);

/// For a call that no character's body takes. `why` ends the message.
bool checkNotCharacter(const BodyRecord& body, const char* why, Checker& check);

/// For a body that was teleported or disabled: if it is a character, it no longer stands on
/// anything, and the step does not drive it along its moves so far.
void interruptCharacter(State& state, BodyId body);

/// Before the body is erased.
void eraseCharacter(State& state, const BodyRecord& body);

/// Adds to every position in world space that characters keep apart from their bodies.
void shiftCharacters(State& state, Vec3 siShift, Vec3 gameShift);

}  // namespace keel::detail
