// Kinematic bodies that move into characters. Their steps are known beforehand, so each character
// is put out of the way before the solve, and what it then runs into is the step's to deal with.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// What kinematic bodies do to a character in this step, in SI units.
struct Pushed {
  BodyId id{};
  Vec3 velocity{};
  ColliderId pinnedBy{};  ///< One that has left it no room, or null.
};

inline DenseSet<Pushed>& pushedOf(World& world) {
  return world.scratch.otherKinds.edit<DenseSet<Pushed>>();
}

/// Moves the characters, and lists them in `pushedOf`.
void pushAside(World& world);

}  // namespace keel::detail
