// A 2D level of tiles as one shape, which can be edited a tile at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

#include "keel/math.hpp"

namespace keel {

namespace detail {
struct TileNode;
struct TileAccess;
}  // namespace detail

/// An array of tile numbers. A copy shares with the original all that neither has changed, so
/// copying, editing and comparing versions of a large map are all quick.
class TileArray {
 public:
  TileArray() = default;
  TileArray(const std::vector<std::uint8_t>& tiles);
  TileArray(std::initializer_list<std::uint8_t> tiles) : TileArray(std::vector(tiles)) {}

  /// An array has no moved-from state: moving one copies it.
  TileArray(const TileArray&) = default;
  TileArray& operator=(const TileArray&) = default;
  ~TileArray() = default;

  std::size_t size() const { return size_; }

  /// Returns 0 past the end.
  std::uint8_t operator[](std::size_t index) const;

  /// Overwrites the tiles from `first` on. Any that would lie past the end are left out.
  void write(std::size_t first, const std::vector<std::uint8_t>& tiles);

  std::vector<std::uint8_t> toVector() const;

  bool operator==(const TileArray& other) const;

 private:
  friend struct detail::TileAccess;

  std::shared_ptr<const detail::TileNode> root_;
  std::size_t size_{};
};

/// A side of a cell, as the map is typed or drawn.
enum class TileSide { Bottom, Top, Left, Right };

/// What a tile number stands for. The solid rises from one side of its cell to a straight edge.
///
/// | Tile | Fields |
/// |---|---|
/// | Full | `{}` |
/// | Lower half | `{.start = 0.5F, .end = 0.5F}` |
/// | Slope up to the right | `{.start = 0, .end = 1}` |
/// | Ceiling that is lower at the left | `{.start = 1, .end = 0, .base = TileSide::Top}` |
/// | Deck to jump up through | `{.oneWay = true}` |
struct TileKind {
  /// How far the solid rises from `base`, from 0 to 1 of the cell, rounded to 1/240. `start` is at
  /// the base's left end, or for an upright base its top end.
  float start{1}, end{1};
  TileSide base{TileSide::Bottom};

  /// Keeps only the edge opposite `base`, which is then solid only from outside.
  bool oneWay{};

  std::uint8_t material{};  ///< An index into `ColliderDesc::materials`.

  bool operator==(const TileKind&) const = default;
};

/// 2D. The surface of a grid of tiles, for a static body. It has no seams between tiles.
///
/// The map's top left corner is at the origin. Its columns go along +X, and its rows along -Y. In a
/// world whose Y points down, give the collider a `scale` of `{1, -1}`.
struct TileMap {
  std::uint32_t columns{}, rows{};

  /// `tiles[row * columns + column]` is 0 for an empty cell, and otherwise `n` for `kinds[n - 1]`.
  TileArray tiles{};

  Vec3 tileSize{1, 1, 1};         ///< The full size of a cell. `z` is ignored.
  std::vector<TileKind> kinds{};  ///< If there are none, every number but 0 is a full tile.

  bool operator==(const TileMap&) const = default;
};

/// One cell of a `TileMap`.
struct TileCell {
  std::uint32_t column{}, row{};

  bool operator==(const TileCell&) const = default;
};

/// New tiles for a rectangle of a `TileMap`.
struct TileRegion {
  std::uint32_t column{}, row{};  ///< The region's top left cell.
  std::uint32_t columns{1}, rows{1};
  std::vector<std::uint8_t> tiles{};  ///< The tiles row by row, or one number for all.

  bool operator==(const TileRegion&) const = default;
};

}  // namespace keel
