// Bakes the surface of one tile.
#pragma once

#include <optional>

#include "soup.hpp"
#include "surface.hpp"

namespace keel::nav::detail {

/// What a bake makes of a tile, before any obstacle or area is cut into it.
struct BakedTile {
  TileKey key{};
  std::uint64_t digest{};  ///< The digest of the tile's plan.
  Surface surface{};
  std::vector<Vec3> losses{};  ///< Where ground could not be made into faces, in tile space.
};

/// Heights are followed less closely if the tile would otherwise come near `maxFaces`. Returns
/// nothing if the tile has more of something than Recast can count.
std::optional<BakedTile> bakeTile(const Walker& walker, const Bounds& region, const TilePlan& plan,
                                  int maxFaces);

}  // namespace keel::nav::detail
