// Which way a character stands and faces, and what that does to its body and its hit boxes.
//
// In 3D the body's rotation holds both. A 2D body cannot turn round, and would swing a top-down
// character about its feet. So there it holds only the up, and the hit boxes are moved on it.
#pragma once

#include <span>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "support/checker.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

Quat rotationFor(const World& world, const Bearing& bearing);

/// Checks hit boxes, and returns them as the colliders of a character with this bearing.
std::vector<ColliderDesc> mountHitBoxes(World& world, const CharacterSpec& spec,
                                        const Bearing& bearing, std::span<const ColliderDesc> boxes,
                                        Checker& check);

/// Returns the character's hit boxes as they would be if it were not turned.
std::vector<ColliderDesc> hitBoxesOf(const World& world, const CharacterRecord& character);

/// Makes the character's further colliders these, keeping the ids of those that it has.
void replaceHitBoxes(World& world, Checker& check, BodyId body,
                     std::span<const ColliderDesc> mounted);

/// Turns the character's body to the bearing, about its point at `pivot` metres above the feet.
void turnBody(World& world, const Checker& call, const CharacterRecord& character,
              const Bearing& bearing, float pivot);

}  // namespace keel::detail
