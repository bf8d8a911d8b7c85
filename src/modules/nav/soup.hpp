// A triangle soup of the level in mesh space, sorted into the tiles that have ground.
//
// Building the soup is the quick part of a bake, and is where a level that is too large is refused.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "level_data.hpp"

namespace keel::nav::detail {

/// An axis-aligned bounding box, which is empty by default.
struct Extent {
  Vec3 low{kInfinity, kInfinity, kInfinity}, high{-kInfinity, -kInfinity, -kInfinity};

  bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }

  void add(Vec3 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }

  Extent within(const Extent& other) const {
    return {
        {std::max(low.x, other.low.x), std::max(low.y, other.low.y), std::max(low.z, other.low.z)},
        {std::min(high.x, other.high.x), std::min(high.y, other.high.y),
         std::min(high.z, other.high.z)}};
  }
};

using Triangle = std::array<Vec3, 3>;

inline Extent extentOf(const Triangle& triangle) {
  Extent extent;
  for (const Vec3 corner : triangle) extent.add(corner);
  return extent;
}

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
  Extent region;  ///< Holds all the ground that is to be baked.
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
