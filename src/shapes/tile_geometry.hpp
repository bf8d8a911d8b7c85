// The geometry of a canonical TileMap, whose `tileSize` is in metres and is negative along an axis
// that is mirrored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "keel/solver/tile_edges.hpp"
#include "math/bounds.hpp"

namespace keel::detail {

/// A tile's edges are numbered from its index times this. Each of its four sides may be in two.
inline constexpr std::uint32_t kPiecesPerTile = 8;

/// A cell is this many steps across, and every corner is on a whole step.
inline constexpr int kTileSteps = 240;

/// Returns null for an empty cell, and for an index past the map.
const TileKind* kindOfTile(const TileMap& map, std::uint32_t tile);

/// Returns a bit for each of the tile's edges that is exposed.
unsigned exposedEdgesOf(const TileMap& map, std::uint32_t tile);

/// Returns the bounds of the cells from `first` to `last`, both included.
Bounds boundsOfCells(const TileMap& map, TileCell first, TileCell last);

/// Returns the cell that holds the point, or nothing outside the map.
std::optional<TileCell> cellHolding(const TileMap& map, Vec3 point);

/// Returns whether the point is inside a tile that is not one-way.
bool isInSolidTile(const TileMap& map, Vec3 point);

/// Returns the direction in which a one-way tile is solid, and nothing for any other.
std::optional<Vec3> solidSideOfTile(const TileMap& map, std::uint32_t tile);

struct DeckEnd {
  Vec3 point, normal;
};

/// Returns where a one-way tile goes out from the top of this piece, if one does.
std::optional<DeckEnd> deckOverWall(const TileMap& map, std::uint32_t piece);

/// Returns whether the maps differ in nothing but their tiles.
inline bool shareALayout(const TileMap& a, const TileMap& b) {
  return a.columns == b.columns && a.rows == b.rows && a.tileSize == b.tileSize &&
         a.kinds == b.kinds;
}

}  // namespace keel::detail
