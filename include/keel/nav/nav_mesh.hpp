// Navigation meshes: where a character's feet can be, and the way from one such place to another.
// Everything is in world space and in the world's units. Link keel::nav.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/nav/level.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel::nav {

namespace detail {
struct Baked;
}

/// @name Limits
/// A level past one of these is refused before any of it is baked.
/// @{
inline constexpr std::size_t kMaxTriangles = std::size_t{1} << 24;
inline constexpr int kTileCells = 128;       ///< Cells along each side of a tile.
inline constexpr int kMaxTiles = 16384;      ///< Counts only tiles that contain ground.
inline constexpr int kMaxTileSpan = 1024;    ///< Tiles from end to end, along X or Z.
inline constexpr int kMaxTileRelief = 1900;  ///< Cells from a tile's lowest ground to its highest.
/// @}

/// Identifies a bake. No two bakes in a process have the same id.
using BakeId = Id<struct BakeTag>;

/// Identifies one convex polygon of one bake. The id means nothing in another bake.
struct PolygonId {
  BakeId bake{};
  std::uint64_t index{};

  explicit operator bool() const { return static_cast<bool>(bake); }
  bool operator==(const PolygonId&) const = default;
};

struct NavPoint {
  Vec3 position{};
  PolygonId polygon{};

  bool operator==(const NavPoint&) const = default;
};

enum class PathStatus {
  NoPath,    ///< The start or the goal has no ground within reach.
  Partial,   ///< The goal is unreachable, so the path ends as near to it as the search came.
  Complete,  ///< The path ends on the ground that is nearest to the goal.
};

struct Path {
  PathStatus status{};

  /// The start, each corner and the end, which are one point if they coincide. Empty for `NoPath`.
  /// The ground may rise and fall between two of them.
  std::vector<Vec3> points{};

  /// The path is `Partial` because the search gave up, after 65,535 polygons. A route may still
  /// exist.
  bool gaveUp{};

  bool operator==(const Path&) const = default;
};

/// A baked navigation mesh. Copies share the bake, which does not refer to the world. Const calls
/// are safe on any number of threads, and allocate nothing once the thread's buffers and `out` have
/// grown.
///
/// `reach` is how far from a point to look for ground. Omitted: the character's height. A query
/// fails, with `InvalidArgument`, only on a point that is not finite or a negative reach.
class NavMesh {
 public:
  /// Bakes a gathered level. This is the slow part, and is safe on any thread. A level with no
  /// ground gives an empty mesh. Fails with `LimitExceeded` past the limits above, or on a tile
  /// that comes out too intricate.
  [[nodiscard]] static Result<NavMesh> bake(const Level& level);

  /// Calls `Level::gather`, and bakes the result.
  [[nodiscard]] static Result<NavMesh> bake(const PhysicsWorld& world, const BakeDesc& desc = {});

  /// A mesh has no moved-from state: moving one copies it.
  NavMesh(const NavMesh&) = default;
  NavMesh& operator=(const NavMesh&) = default;
  ~NavMesh() = default;

  BakeId id() const;
  const Level& level() const;
  std::size_t polygonCount() const;

  /// Returns the walkable surface as triangles, for drawing.
  TriangleMesh triangles() const;

  /// Whether the mesh is out of date for `world`: the level has `changed`, or the world's origin is
  /// not this mesh's.
  bool stale(const PhysicsWorld& world) const;

  /// Moves this copy of the mesh to a new frame. Pass `PhysicsWorld::origin()` after a shift, or
  /// after a restore across one. The bake is still the same, so agents keep their goals and paths.
  ///
  /// Fails with `InvalidArgument` on a value that is not finite.
  Result<> setOrigin(const std::array<double, 3>& origin);

  /// The nearest place where the character can stand. Empty if there is none within reach.
  [[nodiscard]] Result<std::optional<NavPoint>> nearest(Vec3 point,
                                                        std::optional<float> reach = {}) const;

  /// Finds a path and overwrites `out` with it. Having no path is not a failure: see
  /// `Path::status`.
  [[nodiscard]] Result<> findPath(Vec3 start, Vec3 goal, Path& out,
                                  std::optional<float> reach = {}) const;

 private:
  friend struct detail::Access;

  explicit NavMesh(std::shared_ptr<const detail::Baked> baked);

  std::shared_ptr<const detail::Baked> baked_;
  std::array<double, 3> origin_{};
};

}  // namespace keel::nav
