// Turns a grid of tiles into collision geometry that has no seams.
//
// With a box for each tile, a body that slides along the floor can catch on the corner of the next
// one. These functions keep only the surface between solid and empty tiles. They need no world, and
// are safe on any thread. A 2D level that changes, or has slopes, is better as a `TileMap`.
#pragma once

#include <cstdint>
#include <vector>

#include "keel/limits.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

enum class RowOrder {
  TopDown,   ///< Row 0 has the greatest Y, as in an image or a level typed as text.
  BottomUp,  ///< Row 0 has the least Y.
};

/// A grid of solid and empty tiles. Everything outside the grid is empty.
struct TileGrid {
  std::uint32_t columns{}, rows{};  ///< Tiles along +X, and along Y.

  /// Anything but 0 is solid: `solid[(layer * rows + row) * columns + column]`.
  std::vector<std::uint8_t> solid{};

  Vec3 tileSize{1, 1, 1};  ///< Full extents, in the world's units. Outlines ignore `z`.
  Vec3 origin{};  ///< The grid's corner with the least X, Y and Z, whatever the order of its rows.
  RowOrder rowOrder{RowOrder::TopDown};
  std::uint32_t layers{1};  ///< Tiles along +Z. Outlines need exactly 1.

  bool operator==(const TileGrid&) const = default;
};

namespace limits {

/// How far from zero a grid may reach on any axis, in multiples of its tiles' shortest side.
/// Farther out, single precision begins to merge their corners.
inline constexpr float kMaxTileReach = 100'000;

}  // namespace limits

/// 2D. One loop around each island of solid tiles and each hole in one, for the colliders of one
/// body that is not dynamic. A grid with no solid tile gives none.
///
/// Loops have points only at their corners, and keep the solid on their left: counter-clockwise
/// around an island and clockwise around a hole. Tiles that meet only at a corner are not joined
/// there, though no gap is left, so a loop may touch itself or another but never crosses one. Each
/// starts at the left end of its lowest edge that has solid above it, and they come in the order of
/// those points, bottom to top and then left to right.
///
/// Fails with `LimitExceeded` past the limits above, and otherwise with `InvalidArgument`.
[[nodiscard]] Result<std::vector<Chain>> outlineTiles(const TileGrid& grid);

/// 3D. The closed surface of the solid tiles, facing out: two triangles for each exposed face, on
/// shared vertices. A grid with no solid tile gives an empty mesh, which a world refuses. It fails
/// as `outlineTiles` does.
[[nodiscard]] Result<TriangleMesh> meshTiles(const TileGrid& grid);

}  // namespace keel
