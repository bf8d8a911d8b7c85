// What a Level holds, and the space in which it is baked.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "keel/nav/nav_mesh.hpp"
#include "keel/options.hpp"

namespace keel::nav::detail {

/// A point relative to the world's first origin, which no origin shift changes.
using FixedPoint = std::array<double, 3>;

inline FixedPoint toFixed(Vec3 point, const FixedPoint& origin) {
  return {origin[0] + point.x, origin[1] + point.y, origin[2] + point.z};
}

/// The side of a cell in mesh space. Recast and Detour have tolerances that suit about this size,
/// whatever the world's units are, and with a power of two neighbouring tiles meet exactly.
inline constexpr float kCell = 0.125F;
inline constexpr float kTileSide = kCell * kTileCells;

/// Mesh space is world space, scaled so that a cell is `kCell` wide, and centred on the level.
struct MeshSpace {
  FixedPoint anchor{};
  double scale{1};

  float length(float inWorld) const { return bounded(inWorld * scale); }

  Vec3 fromFixed(const FixedPoint& point) const {
    const auto axis = [&](std::size_t at) { return bounded((point[at] - anchor[at]) * scale); };
    return {axis(0), axis(1), axis(2)};
  }

  Vec3 toWorld(Vec3 point, const FixedPoint& origin) const {
    const auto axis = [&](std::size_t at, float value) {
      return static_cast<float>(anchor[at] - origin[at] + value / scale);
    };
    return {axis(0, point.x), axis(1, point.y), axis(2, point.z)};
  }

  /// Clamps to a value that is far beyond any level, and small enough to square.
  static float bounded(double value) { return static_cast<float>(std::clamp(value, -1e18, 1e18)); }
};

/// A character's dimensions in mesh space.
struct Walker {
  float radius{}, height{};
  float climb{};              ///< The most that ground may rise from one cell to the next.
  float voxel{};              ///< The height of a voxel.
  float minGroundNormalUp{};  ///< The normal's Y on the steepest walkable ground.
};

struct Piece {
  Shape shape{};
  Pose pose{};
  Vec3 scale{};
};

struct LevelData {
  std::vector<Piece> pieces;
  FixedPoint origin{};
  Units units;
  Filter filter;
  std::optional<Aabb> region;
  float cellSize{};
  Walker walker;

  std::uint64_t stamp{};

  /// Caches the last `changed` comparison: twice the stamp that was compared, plus 1 if its
  /// geometry differed.
  mutable std::atomic<std::uint64_t> lastComparison{};
};

struct Access {
  static const LevelData& dataOf(const Level& level) { return *level.data_; }
  static const Baked& bakedOf(const NavMesh& mesh) { return *mesh.baked_; }
  static const FixedPoint& originOf(const NavMesh& mesh) { return mesh.origin_; }
};

}  // namespace keel::nav::detail
