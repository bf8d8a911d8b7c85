// A mark as a mesh keeps it, and what it does to a tile's surface.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "level_data.hpp"
#include "surface.hpp"

namespace keel::nav::detail {

inline constexpr float kMaxCost = 1e6F;

enum class MarkKind : std::uint8_t { Obstacle, Area, Link };

struct MarkData {
  MarkId id{};
  MarkKind kind{};
  bool enabled{};
  FixedPoint position{};  ///< The origin of an obstacle or area, or the start of a link.
  float cost{1};

  /// An obstacle's or area's convex outline and heights, in mesh space but from `position`.
  std::vector<Vec2> outline{};
  float low{}, high{};

  FixedPoint end{};
  bool twoWay{};
  std::uint64_t userData{};
};

/// Returns the tiles that an obstacle or area may cut. For a link there are none.
TileRange tilesCutBy(const MarkData& mark, const MeshSpace& space, const Walker& walker);

/// Removes the ground that an obstacle blocks, or gives an area's cost to the ground that it
/// covers.
void carve(Surface& surface, TileKey tile, const MarkData& mark, const MeshSpace& space,
           const Walker& walker);

}  // namespace keel::nav::detail
