// The contacts and buffers of a character's move, in SI units and world space.
#pragma once

#include <cstdint>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "math/half_spaces.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// One piece of a collider that a character is near, or has run into.
struct Touch {
  ColliderId collider{};
  std::uint32_t triangle{};
  Vec3 point{};
  Vec3 normal{};     ///< The direction that separates the character from the piece.
  Vec3 face{};       ///< The surface normal, which differs from `normal` on an edge.
  float gap{};       ///< The separation distance; negative when penetrating.
  float distance{};  ///< How far a sweep may go and still be a skin width away.
  bool ground{};     ///< Whether the character can stand on the piece.
  bool wedged{};     ///< It can, but only because another piece holds it against this one.
};

/// What a piece does to a character that meets it.
enum class Passage {
  Blocked,
  LeftToStep,  ///< The step has the two meet, by their masses.
  OneWay,      ///< It is met from a side that lets the character through.
  Dropped,     ///< It is one-way, and the character drops through it.
};

/// A hit that does not block.
struct Pass {
  ColliderId collider{};
  float distance{};
  Passage passage{};
};

/// Scratch buffers that the world keeps, so that moves reuse their capacity.
struct MoveBuffers {
  Vector<Touch> near;   ///< The results of the last overlap.
  Vector<Touch> ahead;  ///< The results of the last sweep.
  Vector<Touch> hits;   ///< The hits of the whole move, with distances from its start.
  Vector<Pass> passes;  ///< Those of the last query.
  Vector<HalfSpace> bounds;
  Vector<ColliderId> passed;  ///< The dynamic colliders that it has left to the step.
  Vector<BodyId> crowd;       ///< The characters that it began the move inside.
};

}  // namespace keel::detail
