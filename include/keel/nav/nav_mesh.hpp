// Navigation meshes: where a character's feet can be, and the way from one such place to another.
// Everything is in world space and in the world's units. Link keel::nav.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/nav/level.hpp"
#include "keel/nav/marks.hpp"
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

inline constexpr int kMaxLinkCells = 96;  ///< The longest link, as seen from above.
inline constexpr int kMaxCosts = 63;      ///< Different costs above 1, among a mesh's marks.
inline constexpr std::size_t kMaxSavedBytes = std::size_t{1} << 30;

/// Identifies one state of a mesh: each bake, load, update and change of marks gives a new id,
/// which is unique within the process.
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

/// A link that a path takes, from `Path::points[point]` to the point after it.
struct PathLink {
  std::size_t point{};
  Crossing crossing{};

  bool operator==(const PathLink&) const = default;
};

struct Path {
  PathStatus status{};

  /// The start, each corner and the end, which are one point if they coincide. Empty for `NoPath`.
  /// The ground may rise and fall between two of them.
  std::vector<Vec3> points{};

  /// The path is `Partial` because the search gave up, after 65,535 polygons. A route may still
  /// exist.
  bool gaveUp{};

  std::vector<PathLink> links{};  ///< In the order of travel.

  bool operator==(const Path&) const = default;
};

/// Something that was left out of a mesh.
struct Warning {
  Vec3 position{};
  MarkId mark{};  ///< The link concerned, or null for ground.
  std::string message{};

  bool operator==(const Warning&) const = default;
};

/// A baked navigation mesh, which does not refer to the world. It is a plain value: a copy takes
/// constant time, and does not see later changes to the original. Const calls are safe on any
/// number of threads. Queries allocate nothing once the thread's buffers and `out` have grown.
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

  /// Reads what `toBytes` wrote, on any machine. The mesh's `level()` has no shapes, so it cannot
  /// be baked, but `stale` and `update` work as they did.
  ///
  /// Fails with `CorruptData` on bytes that are cut short or damaged, with `Incompatible` on a
  /// later version, and with `LimitExceeded` on more than `kMaxSavedBytes`.
  [[nodiscard]] static Result<NavMesh> fromBytes(std::span<const std::byte> bytes);

  /// Returns the mesh with its marks. docs/formats.md describes the bytes.
  std::vector<std::byte> toBytes() const;

  /// A mesh has no moved-from state: moving one copies it.
  NavMesh(const NavMesh&) = default;
  NavMesh& operator=(const NavMesh&) = default;
  ~NavMesh() = default;

  BakeId id() const;
  const Level& level() const;
  std::size_t polygonCount() const;

  /// Returns the walkable surface as triangles, for drawing.
  TriangleMesh triangles() const;

  /// Returns what is missing from the mesh: each link with an end that has no ground, and any
  /// ground that could not be made into polygons.
  std::vector<Warning> warnings() const;

  /// Whether the mesh is out of date for `world`: the level has `changed`, or the world's origin is
  /// not this mesh's.
  bool stale(const PhysicsWorld& world) const;

  /// Brings the mesh up to date, and returns how many tiles it baked: only those whose geometry has
  /// changed. It takes the world's origin too, and keeps the marks. If the mesh is not `stale`, it
  /// does nothing.
  ///
  /// Fails as `Level::regather` and `bake` do, and then changes nothing.
  Result<std::size_t> update(const PhysicsWorld& world);

  /// Updates from `level().regather(world)`. It is safe on any thread, on that thread's own copy of
  /// the mesh. Fails also with `InvalidArgument` on a level that was gathered with other settings.
  Result<std::size_t> update(const Level& level);

  /// Adds an obstacle, an area or a link. It cuts the polygons that are there, and bakes nothing.
  ///
  /// Fails and changes nothing with `InvalidArgument` on a bad value, and with `LimitExceeded` past
  /// `kMaxCosts` or if a tile would have too many polygons.
  Result<MarkId> add(const Mark& mark);

  /// Adds all of the marks or none, at far less cost than one by one.
  Result<std::vector<MarkId>> addAll(std::span<const Mark> marks);

  /// Turns a mark on or off, as when a door shuts or a lift stops. These two fail with
  /// `StaleHandle` if the mesh has no such mark, and with `LimitExceeded` as `add` does.
  Result<> setEnabled(MarkId mark, bool enabled);
  Result<> remove(MarkId mark);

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

  NavMesh(std::shared_ptr<const detail::Baked> baked, const Level& level);

  std::shared_ptr<const detail::Baked> baked_;
  Level level_;
  std::array<double, 3> origin_{};
};

}  // namespace keel::nav
