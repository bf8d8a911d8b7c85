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
inline constexpr int kTileCells = 128;       ///< Along each side of a tile.
inline constexpr int kMaxTiles = 16384;      ///< That have ground in them.
inline constexpr int kMaxTileSpan = 1024;    ///< Tiles from end to end, along X or Z.
inline constexpr int kMaxTileRelief = 1900;  ///< Cells from a tile's lowest ground to its highest.
/// @}

/// No two bakes in a process have the same one.
using BakeId = Id<struct BakeTag>;

/// One convex piece of one bake. It means nothing in another.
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
  Partial,   ///< No way leads to the goal, so the path ends as near to it as the search came.
  Complete,  ///< It ends on the ground that is nearest to the goal.
};

struct Path {
  PathStatus status{};

  /// The start, each corner and the end, which are one point if they coincide. Empty for `NoPath`.
  /// The ground may rise and fall between two of them.
  std::vector<Vec3> points{};

  /// The path is `Partial` because the search gave up, after 65,535 polygons. There may be a way.
  bool gaveUp{};

  bool operator==(const Path&) const = default;
};

/// One bake. Copies share it, and it does not refer to the world. Its const calls are safe on any
/// number of threads, and allocate nothing once a thread and `out` are warm.
///
/// `reach` is how far from a point to look for ground. Omitted: the character's height. A query
/// fails, with `InvalidArgument`, only on a point that is not finite or a negative reach.
class NavMesh {
 public:
  /// The slow part, which is safe on any thread. A level with no ground gives an empty mesh. Fails
  /// with `LimitExceeded` past the limits above, or on a tile that comes out too intricate.
  [[nodiscard]] static Result<NavMesh> bake(const Level& level);

  /// Gathers and bakes.
  [[nodiscard]] static Result<NavMesh> bake(PhysicsWorld& world, const BakeDesc& desc = {});

  /// A mesh has no moved-from state: moving one copies it.
  NavMesh(const NavMesh&) = default;
  NavMesh& operator=(const NavMesh&) = default;
  ~NavMesh() = default;

  BakeId id() const;
  const Level& level() const;
  std::size_t polygonCount() const;

  /// Its surface, to draw.
  TriangleMesh triangles() const;

  /// Whether its answers no longer hold in `world`: the level has `changed`, or the world's origin
  /// is not this mesh's.
  bool stale(PhysicsWorld& world) const;

  /// Give it `PhysicsWorld::origin()` after a shift, or a restore across one, and this copy works
  /// in the new frame. It is still the same bake, so agents keep their goals and paths.
  ///
  /// Fails with `InvalidArgument` on a value that is not finite.
  Result<> setOrigin(const std::array<double, 3>& origin);

  /// The nearest place where the character can stand. Empty if there is none within reach.
  [[nodiscard]] Result<std::optional<NavPoint>> nearest(Vec3 point,
                                                        std::optional<float> reach = {}) const;

  /// Replaces `out`. Having no path is not a failure: see `Path::status`.
  [[nodiscard]] Result<> findPath(Vec3 start, Vec3 goal, Path& out,
                                  std::optional<float> reach = {}) const;

 private:
  friend struct detail::Access;

  explicit NavMesh(std::shared_ptr<const detail::Baked> baked);

  std::shared_ptr<const detail::Baked> baked_;
  std::array<double, 3> origin_{};
};

}  // namespace keel::nav
