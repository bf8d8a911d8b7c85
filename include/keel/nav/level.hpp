// What a navigation mesh is baked from: a world's static geometry, for one size of character.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "keel/character.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"

namespace keel {
class PhysicsWorld;
}

namespace keel::nav {

namespace detail {
struct LevelData;
struct Access;
}  // namespace detail

struct BakeDesc {
  /// The character that will walk on the mesh. Only `radius` and `height` or `shape`, and
  /// `slopeLimit`, `stepHeight`, `skinWidth` and `filter` count.
  CharacterDesc character{};

  /// The width of the cells in which the level is voxelised. Half the size takes four times as
  /// long, and follows ledges and steps more closely. Omitted: half the character's radius with its
  /// skin, or down to a quarter if it has a low step and a steep slope limit.
  std::optional<float> cellSize{};

  std::optional<Aabb> region{};  ///< Only ground in here is baked. Omitted: all of it.

  bool operator==(const BakeDesc&) const = default;
};

/// The colliders that would block a character, as they were at one moment. A level shares their
/// points and does not refer to the world, so it is cheap to copy and safe on any thread.
class Level {
 public:
  /// Takes each collider that is on a static, enabled body, is not a sensor, and passes the
  /// character's filter. It costs time for each body, but none for a shape's points.
  ///
  /// Fails with `InvalidArgument` on a bad value, with `Unsupported` in a 2D world, and with
  /// `InvalidState` in a disposed one.
  [[nodiscard]] static Result<Level> gather(const PhysicsWorld& world, const BakeDesc& desc = {});

  /// Gathers again, for the same character and the same ground, to pass to `NavMesh::update`.
  /// Fails as `gather` does, and with `Incompatible` if the world has another up or unit of length.
  [[nodiscard]] Result<Level> regather(const PhysicsWorld& world) const;

  /// A level has no moved-from state: moving one copies it.
  Level(const Level&) = default;
  Level& operator=(const Level&) = default;
  ~Level() = default;

  std::size_t colliderCount() const;
  float cellSize() const;

  /// Whether gathering now would give other geometry. Other bodies, materials, sensors and a shift
  /// of the origin do not count, nor does an edit that was undone or rolled back.
  ///
  /// The check takes constant time, apart from the first call after each change of
  /// `keel::levelStamp`, which costs as much as `gather`.
  bool changed(const PhysicsWorld& world) const;

 private:
  friend struct detail::Access;

  explicit Level(std::shared_ptr<const detail::LevelData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::LevelData> data_;
};

}  // namespace keel::nav
