// The outline of each region, with few corners, at the character's radius from the walls.
//
// Every outline is a simple polygon at every stage, so none can fail to triangulate. It starts on
// the corners of cells, and each is then moved to its place if that crosses no edge.
#pragma once

#include <cstdint>
#include <vector>

#include "regions.hpp"
#include "walls.hpp"

namespace keel::nav::detail {

/// Corners lie on a grid with this many steps to a cell, so that tests on them are exact.
inline constexpr int kCellSteps = 64;

struct Corner {
  int x{}, z{};  ///< In steps, from the corner of the tile.
  int y{};       ///< In voxels.

  bool operator==(const Corner&) const = default;
};

/// Returns twice the area of a triangle, which is positive if it is counter-clockwise from above.
inline std::int64_t doubledArea(Corner a, Corner b, Corner c) {
  return std::int64_t{b.z - a.z} * (c.x - a.x) - std::int64_t{b.x - a.x} * (c.z - a.z);
}

/// Counter-clockwise from above. Regions that touch have equal corners where they do.
using Outline = std::vector<Corner>;

std::int64_t doubledArea(const Outline& outline);

std::vector<Outline> outlineRegions(const Floors& floors, const Regions& regions, Walls& walls);

}  // namespace keel::nav::detail
