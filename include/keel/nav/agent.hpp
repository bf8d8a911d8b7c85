// Following a path from tick to tick, while the character is pushed about and the mesh is replaced.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "keel/math.hpp"
#include "keel/nav/nav_mesh.hpp"
#include "keel/result.hpp"

namespace keel::nav {

struct SteerOptions {
  std::optional<float> reach{};  ///< As for `NavMesh::findPath`.

  /// How near to the end of its path, seen from above, is there. Omitted: the bake's cell size.
  std::optional<float> arrivalDistance{};

  bool operator==(const SteerOptions&) const = default;
};

struct Steering {
  PathStatus status{};  ///< `NoPath` with no goal, too.

  Vec3 direction{};  ///< Level and of unit length. Zero with no path, or once it has arrived.
  float distance{};  ///< To the next corner or the end, that way. Do not walk past it in one tick.

  bool arrived{};  ///< At the end of the path, which is the goal only if that is `Complete`.
  bool planned{};  ///< This call searched for a path.

  bool operator==(const Steering&) const = default;
};

/// Where one character is on a mesh, and the polygons between there and its goal. It moves nothing
/// itself. It is a plain value, so save it with the rest of the game's state.
///
/// Its polygons are tied to the bake that it last steered on. Given another, it looks them up again
/// and plans afresh, as it does when it finds itself far from where it was.
///
/// Its calls fail, with `InvalidArgument`, only on a point that is not finite or a negative option.
class Agent {
 public:
  /// The next `steer` plans for it. `mesh` only says where the origin is.
  Result<> setGoal(const NavMesh& mesh, Vec3 goal);
  void clearGoal();

  /// Call it each tick with the position of the feet. Unless it plans, its cost does not grow with
  /// the mesh or the path.
  [[nodiscard]] Result<Steering> steer(const NavMesh& mesh, Vec3 position,
                                       const SteerOptions& options = {});

  /// As of the last `steer`. Null if that found no ground within reach.
  PolygonId polygon() const { return polygon_; }

  bool operator==(const Agent&) const = default;

 private:
  void follow(const detail::Baked& baked, Vec3 feet, float reach);
  bool plan(const detail::Baked& baked, float reach);

  std::optional<std::array<double, 3>> goal_;  // in the frame that the world began with
  PolygonId polygon_;
  Vec3 place_, end_;                     // in the bake's own space
  std::vector<std::uint64_t> corridor_;  // from the end of the path back to `polygon_`
  bool complete_{};
};

}  // namespace keel::nav
