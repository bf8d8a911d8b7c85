// A triangle soup of the level in mesh space, sorted into the tiles that have ground.
//
// Building the soup is the quick part of a bake, and is where a level that is too large is refused.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "level_data.hpp"
#include "math/bounds.hpp"

namespace keel::nav::detail {

using keel::detail::Bounds;
using keel::detail::boundsOf;

using Triangle = std::array<Vec3, 3>;

/// Returns the width in cells of the border that is baked with a tile, so that the tile agrees with
/// its neighbours.
inline int borderOf(const Walker& walker) {
  return static_cast<int>(std::ceil(walker.radius / kCell)) + 3;
}

struct TilePlan {
  int x{}, z{};                            ///< The tile's corner, in multiples of `kTileSide`.
  float low{kInfinity}, high{-kInfinity};  ///< The height range of the tile's ground.
  /// The triangles that may reach the tile or its border, in ascending order.
  std::vector<std::uint32_t> triangles{};

  Vec3 corner() const { return Vec3{static_cast<float>(x), 0, static_cast<float>(z)} * kTileSide; }
};

struct Soup {
  struct Solid {
    std::uint32_t first{}, end{};
  };

  MeshSpace space;
  Bounds region;  ///< Holds all the ground that is to be baked.
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<bool> isGround;  ///< Whether each triangle is walkable.
  std::vector<Solid> solids;   ///< The triangles of each convex shape that could hold a character.
  std::vector<TilePlan> tiles;

  std::uint32_t size() const { return static_cast<std::uint32_t>(indices.size() / 3); }

  Triangle triangle(std::size_t at) const {
    return {vertices[indices[3 * at]], vertices[indices[3 * at + 1]],
            vertices[indices[3 * at + 2]]};
  }
};

Result<Soup> makeSoup(const LevelData& level);

}  // namespace keel::nav::detail
