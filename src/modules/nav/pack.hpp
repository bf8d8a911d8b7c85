// Turns a tile's surface into the bytes that Detour takes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "level_data.hpp"
#include "surface.hpp"

namespace keel::nav::detail {

/// A link with both ends on the ground, in mesh space.
struct PlacedLink {
  Vec3 start{}, end{};
  bool twoWay{};
  std::uint32_t mark{};  ///< Its index among the mesh's marks.
};

struct PackedTile {
  std::vector<unsigned char> bytes{};  ///< Empty if the tile has nowhere to stand.
  std::vector<float> costs{};          ///< The cost of each polygon of ground.
};

/// The surfaces of the tiles on each side, or null.
using Neighbours = std::array<const Surface*, 4>;

/// `links` are those with an end in the tile. Returns nothing if the tile has more of something
/// than Detour can count.
std::optional<PackedTile> packTile(TileKey key, Surface surface, const Neighbours& neighbours,
                                   std::span<const PlacedLink> links, const Walker& walker);

}  // namespace keel::nav::detail
