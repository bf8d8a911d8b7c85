// What a Level holds.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "keel/options.hpp"
#include "space.hpp"

namespace keel::nav::detail {

/// A character's dimensions in mesh space.
struct Walker {
  float radius{}, height{};
  float climb{};              ///< The most that ground may rise from one cell to the next.
  float step{};               ///< The most that it may rise at once.
  float voxel{};              ///< The height of a voxel.
  float minGroundNormalUp{};  ///< The normal's Y on the steepest walkable ground.

  bool operator==(const Walker&) const = default;
};

/// All that decides a bake, apart from the colliders.
struct Settings {
  /// Returns the mesh space that has its origin at `anchor`.
  MeshSpace spaceAt(const FixedPoint& anchor) const {
    return {Upright(up), anchor, double{kCell} / cellSize};
  }

  Vec3 up{};
  Units units{};
  Filter filter{};
  std::optional<std::array<FixedPoint, 2>> region{};  ///< The low corner and the high one.
  float cellSize{};
  Walker walker{};

  bool operator==(const Settings&) const = default;
};

/// One collider.
struct Piece {
  ColliderId id{};  ///< Only a hint of which piece to compare with, since a rollback reuses ids.
  Shape shape{};    ///< Empty in a loaded level, which has `digest` instead.
  std::uint64_t digest{};
  Pose pose{};
  FixedPoint origin{};  ///< The world's origin when `pose` was read.
  Vec3 scale{};
};

/// Returns whether `now`, which was gathered from a world, is the geometry that `then` was.
bool isSamePiece(const Piece& then, const Piece& now, float cellSize);

struct LevelData {
  Settings settings;
  std::vector<Piece> pieces;
  FixedPoint origin{};
  std::uint64_t stamp{};  ///< The world's `levelStamp`, or 0 in a loaded level.

  /// Caches the last `changed` comparison: twice the stamp that was compared, plus 1 if its
  /// geometry differed.
  mutable std::atomic<std::uint64_t> lastComparison{};
};

struct Access {
  static Level levelOf(std::shared_ptr<const LevelData> data) { return Level(std::move(data)); }
  static const LevelData& dataOf(const Level& level) { return *level.data_; }
  static const Baked& bakedOf(const NavMesh& mesh) { return *mesh.baked_; }
  static const FixedPoint& originOf(const NavMesh& mesh) { return mesh.origin_; }
};

}  // namespace keel::nav::detail
