// A character's hit boxes, which are its body's further colliders. In 2D they are moved on the body
// as the character turns.
#pragma once

#include <span>
#include <vector>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Checks hit boxes, and returns them as the colliders of a character with this bearing.
std::vector<ColliderDesc> mountHitBoxes(World& world, const CharacterSpec& spec,
                                        const Bearing& bearing, std::span<const ColliderDesc> boxes,
                                        Checker& check);

/// Returns the character's hit boxes as they would be if it were not turned.
std::vector<ColliderDesc> hitBoxesOf(const World& world, const CharacterRecord& character);

/// Makes the character's further colliders these, keeping the ids of those that it has.
void replaceHitBoxes(World& world, Checker& check, BodyId body,
                     std::span<const ColliderDesc> mounted);

/// Moves the character's hit boxes from its present bearing to this one.
void turnHitBoxes(World& world, Checker& check, const CharacterRecord& character,
                  const Bearing& bearing);

}  // namespace keel::detail
