// How a step moves characters otherwise than the game asked. All values are in SI units.
//
// To the solver a character cannot be moved. Where dynamic bodies or joints act on one, the core
// takes the step again with the character's mass, and leaves a `Shove`. That is then walked from
// the end of the character's moves, so it never ends inside the level.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/shove_walk.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

struct Shove {
  BodyId id{};
  Vec3 shift{};                 ///< From the end of the character's moves.
  Vec3 change{};                ///< How its velocity differs from that of its moves.
  Vec3 knockback{}, carried{};  ///< What it is left with.
  float squeeze{};              ///< The impulse that pressed on it from both sides.
  ColliderId by{};              ///< What pressed hardest.
};

using Shoves = DenseSet<Shove>;

inline Shoves& shovesOf(World& world) { return world.scratch.otherKinds.edit<Shoves>(); }

/// A plane of the level. A character's shift may go `room` against its normal.
struct Wall {
  BodyId character{};
  Vec3 normal{};
  float room{};
};

/// Adds the planes of the level that stop the shift. Returns whether there were any.
bool findWalls(World& world, const CharacterRecord& character, Vec3 shift, Vector<Wall>& walls);

}  // namespace keel::detail
