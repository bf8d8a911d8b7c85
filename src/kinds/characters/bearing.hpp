// Which way a character stands and faces, and what that does to its body.
//
// In 3D the body's rotation holds both. A 2D body cannot turn round, and would swing a top-down
// character about its feet. So there it holds only the up, and the hit boxes are moved on it.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "support/checker.hpp"

namespace keel::detail {

inline constexpr Vec3 kPlaneNormal{0, 0, 1};

/// Returns the way that a character faces until it is turned.
Vec3 forwardOf(const State& state);

/// Returns the shortest turn between two unit vectors, which is about `axis` if they are opposite.
Quat turnBetween(Vec3 from, Vec3 to, Vec3 axis);

/// Returns the turn from the world's up to the bearing's.
Quat tiltFor(const World& world, const Bearing& bearing);

Quat rotationFor(const World& world, const Bearing& bearing);

/// Turns the character's body to the bearing, about its point at `pivot` metres above the feet.
void turnBody(World& world, const Checker& call, const CharacterRecord& character,
              const Bearing& bearing, float pivot);

}  // namespace keel::detail
