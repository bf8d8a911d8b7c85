// The cells of a tile and its border on which a character of no width could stand, as a graph.
//
// This takes the place of Recast's compact heightfield, which can link only 63 floors in a column.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "planar.hpp"
#include "soup.hpp"

namespace keel::nav::detail {

using FloorId = std::uint32_t;
inline constexpr FloorId kNoFloor = UINT32_MAX;

struct Floor {
  Vec2 center() const { return {static_cast<float>(x) + 0.5F, static_cast<float>(z) + 0.5F}; }
  bool inTile() const { return x >= 0 && x < kTileCells && z >= 0 && z < kTileCells; }

  std::int16_t x{}, z{};        ///< The cell, in tile space.
  std::int16_t y{}, ceiling{};  ///< In voxels.
  std::int16_t crest{};  ///< The top of whatever lies on the ground here, within a step of `y`.
  /// The floor that one step leads to on each side. Links go both ways.
  std::array<FloorId, 4> next{kNoFloor, kNoFloor, kNoFloor, kNoFloor};
};

struct Floors {
  FloorId count() const { return static_cast<FloorId>(all.size()); }

  /// Converts a height in voxels to tile space.
  float heightOf(int y) const { return base + voxel * static_cast<float>(y); }

  /// Returns the floor that is reached by a step to each of two sides, in either order.
  FloorId diagonal(const Floor& from, std::size_t first, std::size_t second) const {
    const auto walk = [&](std::size_t a, std::size_t b) {
      return from.next[a] == kNoFloor ? kNoFloor : all[from.next[a]].next[b];
    };
    const FloorId reached = walk(first, second);
    return reached != kNoFloor ? reached : walk(second, first);
  }

  int border{};  ///< The width in cells of the border round the tile.
  float base{}, voxel{};
  std::vector<Floor> all{};             ///< Row by row, and from the bottom in each column.
  std::vector<FloorId> columnStarts{};  ///< Where each column begins in `all`, and then the end.
};

/// Returns nothing if Recast has no memory.
std::optional<Floors> findFloors(const Walker& walker, const TilePlan& tile);

}  // namespace keel::nav::detail
