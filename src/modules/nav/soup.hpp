// The level as triangles in mesh space, sorted into the tiles that have ground.
//
// This is the quick part of a bake, and is where a level that is too large is refused.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "level_data.hpp"

namespace keel::nav::detail {

using Triangle = std::array<Vec3, 3>;

/// Returns the width in cells of the border that is baked with a tile, so that the tile agrees with
/// its neighbours.
inline int borderOf(const Walker& walker) {
  return static_cast<int>(std::ceil(walker.radius / kCell - 1e-3F)) + 3;
}

/// The triangles of one piece. Later bakes share them for as long as the piece stays as it is.
struct PieceMesh {
  std::uint32_t size() const { return static_cast<std::uint32_t>(indices.size() / 3); }

  Piece piece{};
  std::vector<Vec3> vertices{};
  std::vector<std::uint32_t> indices{};
  std::vector<bool> isGround{};  ///< Whether each triangle is walkable.
  Bounds bounds{};
  Bounds ground{};     ///< The bounds of the walkable triangles, within the level's region.
  bool holdsWalker{};  ///< The piece is solid, and tall enough for the character to fit inside.
};

struct TriangleRef {
  bool isGround() const { return mesh->isGround[index]; }

  Triangle corners() const {
    const std::uint32_t* at = &mesh->indices[3 * std::size_t{index}];
    return {mesh->vertices[at[0]], mesh->vertices[at[1]], mesh->vertices[at[2]]};
  }

  const PieceMesh* mesh{};
  std::uint32_t index{};
};

struct Soup {
  MeshSpace space{};
  Bounds region{};  ///< Only ground in here is baked.
  Bounds ground{};
  std::vector<std::shared_ptr<const PieceMesh>> meshes{};  ///< One for each piece.
};

/// Triangulates a level, in a mesh space that is centred on it.
Result<Soup> makeSoup(const LevelData& level);

/// Triangulates what is not already in `earlier`, and keeps its space. Grows `changed` to hold each
/// piece that is in only one of the two.
Result<Soup> updateSoup(const LevelData& level, const Soup& earlier, Bounds& changed);

struct TilePlan {
  TileKey key{};
  float low{kInfinity}, high{-kInfinity};  ///< The height range of the tile's ground.
  /// The triangles that may reach the tile or its border, piece by piece.
  std::vector<TriangleRef> triangles{};
};

/// Plans the tiles in `range` that have ground, in order. The plans refer to `soup`.
Result<std::vector<TilePlan>> planTiles(const LevelData& level, const Soup& soup, TileRange range);

Error tooManyTiles();

/// Returns a hash of all the geometry that a tile is baked from.
std::uint64_t digestOf(const TilePlan& tile);

}  // namespace keel::nav::detail
