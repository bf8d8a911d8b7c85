// A tile map as an adapter sees it: one-sided segments, each of which knows its neighbours. Every
// map here is a `SolverShape::geometry`, and every point is in the collider's frame.
#pragma once

#include <array>
#include <cstdint>

#include "keel/math.hpp"
#include "keel/solver/memory.hpp"
#include "keel/tile_map.hpp"

namespace keel {

/// An exposed edge of one tile. Its solid is on the left, going from `from` to `to`.
struct TileEdge {
  /// Names the edge within its map, whatever else is edited. It is less than 2^27.
  std::uint32_t piece{};
  Vec3 from{}, to{};
  Vec3 before{}, after{};  ///< The far ends of the edges on either side, which hide the seams.

  bool operator==(const TileEdge&) const = default;
};

/// What turns one version of a map into another. An edge that differs is in both lists, and each
/// list is in ascending piece.
struct TileEdgeChanges {
  detail::Vector<std::uint32_t> removed{};
  detail::Vector<TileEdge> added{};
};

/// Fills `changes`, at a cost that follows the number of tiles that differ. The maps must differ in
/// nothing else. With no `before`, it lists every edge of `after`.
void findTileEdgeChanges(const TileMap* before, const TileMap& after, TileEdgeChanges& changes);

/// Returns how many edges the map has.
std::uint32_t countTileEdges(const TileMap& map);

/// Returns `from` and `to` of one of the map's edges.
std::array<Vec3, 2> tileSegment(const TileMap& map, std::uint32_t piece);

}  // namespace keel
