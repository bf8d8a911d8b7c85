// Terrain: ground made of heights, with holes, and hulls for what heights cannot make, all on one
// static body.
//
// A terrain is that body and nothing more. These functions read everything from its colliders, so
// it rolls back, replays and is removed like any other body. In 3D, any static body whose first
// collider is a `HeightField` is a terrain. In 2D the first collider is a `Polyline` that holds the
// samples and touches nothing, and the ground is one more for each run of samples between holes;
// leave their shapes to `editTerrain`.
//
// Each function fails with `StaleHandle` if the body is gone, with `InvalidState` if it is not a
// terrain, and with `InvalidArgument` on a bad value. A refused call changes nothing. Each
// failure also goes to `WorldOptions::onDiagnostic`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/body.hpp"
#include "keel/collider.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

class PhysicsWorld;

struct TerrainDesc {
  std::string name{};
  Vec3 position{};  ///< The position of the grid's centre, at height 0.
  Quat rotation{};

  HeightField heightField{};  ///< In 2D the field has one row, and `scale.z` is ignored.

  /// Solid shapes, such as rocks, bridges and the roofs of caves, in the terrain's frame.
  std::vector<ColliderDesc> hulls{};

  /// @name The ground's surface
  /// The fields mean what they do in a `ColliderDesc`. Each hull has its own.
  /// @{
  MaterialRef material{};
  std::optional<float> friction{}, restitution{};
  Filter filter{};
  /// @}

  std::uint64_t userData{};  ///< The user data of the terrain's body.

  /// The materials that `heightField.materials` refers to, as `ColliderDesc::materials`.
  std::vector<MaterialRef> materials{};

  bool operator==(const TerrainDesc&) const = default;
};

/// New values for a rectangle of samples.
struct TerrainRegion {
  std::uint32_t column{}, row{};  ///< The region's first sample.
  std::uint32_t columns{1}, rows{1};

  /// The heights row by row, or one value for all. As in `HeightField::heights`, each is a height
  /// before `scale.y`, or `kHole`.
  std::vector<float> heights{};

  bool operator==(const TerrainRegion&) const = default;
};

/// A point on the ground and its normal, in world space.
struct TerrainSurface {
  Vec3 point{}, normal{};

  bool operator==(const TerrainSurface&) const = default;
};

/// Adds a terrain and returns its static body. Also fails as `PhysicsWorld::addBody` does, whose
/// messages call the field `colliders[0]` and count the hulls on from there.
[[nodiscard]] Result<RigidBody> addTerrain(PhysicsWorld& world, const TerrainDesc& desc);

/// A copy of the whole grid, as it is now.
[[nodiscard]] Result<HeightField> terrainHeightField(const PhysicsWorld& world, BodyRef terrain);

/// One sample as it was written: before `scale.y`, or `kHole`.
[[nodiscard]] Result<float> terrainSample(const PhysicsWorld& world, BodyRef terrain,
                                          std::uint32_t column, std::uint32_t row = 0);

/// The ground above or below `point`, along the terrain's own Y. Empty beyond the grid and in a
/// hole, though not on the rim of either. Hulls do not count. It allocates nothing.
[[nodiscard]] Result<std::optional<TerrainSurface>> terrainSurface(const PhysicsWorld& world,
                                                                   BodyRef terrain, Vec3 point);

/// Overwrites a region's heights. Queries see the edit at once. Bodies on the changed ground wake;
/// a body that sleeps elsewhere stays asleep and keeps its contact. The cost grows with the whole
/// grid, however small the region.
///
/// In 2D, a hole that splits a run moves the shorter part to a new collider, and filling it moves
/// that part back. What rests on that part wakes too, and its contact ends and starts again.
[[nodiscard]] Result<> editTerrain(PhysicsWorld& world, BodyRef terrain,
                                   const TerrainRegion& region);

/// Gives the ground a material for each cell: a list like `HeightField::materials`, or an empty
/// one.
[[nodiscard]] Result<> paintTerrain(PhysicsWorld& world, BodyRef terrain,
                                    std::span<const std::uint8_t> materials);

/// Replaces every solid collider of the body, and leaves the ground alone. Returns the new ids, in
/// the order given. It also fails as `PhysicsWorld::addColliders` does.
[[nodiscard]] Result<std::vector<ColliderId>> setTerrainHulls(PhysicsWorld& world, BodyRef terrain,
                                                              std::span<const ColliderDesc> hulls);

}  // namespace keel
