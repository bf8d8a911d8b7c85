// What the core needs of a TileArray, beyond its public calls. None of these reads every tile.
#pragma once

#include <cstdint>

#include "keel/solver/memory.hpp"
#include "keel/tile_map.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel::detail {

/// Returns a hash of the tiles, which does not depend on the edits that led to them.
Digest digestOf(const TileArray& tiles);

std::uint8_t highestOf(const TileArray& tiles);

/// Appends the indices at which two arrays of one size differ, in ascending order.
void findDifferences(const TileArray& a, const TileArray& b, Vector<std::uint32_t>& indices);

}  // namespace keel::detail
