// Bakes one tile with Recast, into the bytes that Detour takes.
#pragma once

#include <DetourAlloc.h>

#include <memory>
#include <optional>

#include "soup.hpp"

namespace keel::nav::detail {

struct TileData {
  /// The tile's Detour data, or null if the tile has nowhere to stand.
  std::unique_ptr<unsigned char, void (*)(void*)> bytes{nullptr, dtFree};
  int size{}, polygons{};
};

/// Bakes a tile. Returns nothing if it has more of something than Recast or Detour can count.
std::optional<TileData> bakeTile(const Soup& soup, const Walker& walker, const TilePlan& tile);

}  // namespace keel::nav::detail
