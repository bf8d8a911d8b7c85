// What a move works with, in SI units and world space.
#pragma once

#include <cstdint>
#include <vector>

#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel::detail {

/// One piece of a collider that a character is near, or has run into.
struct Touch {
  ColliderId collider{};
  std::uint32_t triangle{};
  Vec3 point{};
  Vec3 normal{};     ///< The way to get clear of it.
  Vec3 face{};       ///< The normal of its surface, which differs from `normal` on an edge.
  float gap{};       ///< Negative inside it.
  float distance{};  ///< How far a sweep may go and still be a skin away.
  bool ground{};     ///< Whether the character can stand on it.
};

/// The vectors `v` for which `dot(v, normal) >= least`.
struct HalfSpace {
  Vec3 normal{};
  float least{};
};

/// Kept by the world for their capacity.
struct MoveBuffers {
  std::vector<Touch> near;   ///< From the last overlap.
  std::vector<Touch> ahead;  ///< From the last sweep.
  std::vector<Touch> hits;   ///< Of the whole move. Their distances count from its start.
  std::vector<HalfSpace> bounds;
};

}  // namespace keel::detail
