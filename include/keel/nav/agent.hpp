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
  std::optional<float> reach{};  ///< The search radius for ground, as for `NavMesh::findPath`.

  /// The horizontal distance from the end of the path within which the agent has arrived. Omitted:
  /// the bake's cell size.
  std::optional<float> arrivalDistance{};

  bool operator==(const SteerOptions&) const = default;
};

struct Steering {
  PathStatus status{};  ///< Also `NoPath` when the agent has no goal.

  Vec3 direction{};  ///< Horizontal and of unit length. Zero with no path, or after arrival.
  /// Distance along `direction` to the next corner or the end. Do not walk past it in one tick.
  float distance{};

  /// The agent is at the end of the path, which is the goal only if `status` is `Complete`.
  bool arrived{};
  bool planned{};  ///< This call searched for a path.

  bool operator==(const Steering&) const = default;
};

/// Where one character is on a mesh, and the polygons between there and its goal. It moves nothing
/// itself. It is a plain value, so save it with the rest of the game's state.
///
/// An agent's polygons are tied to the bake that it last steered on. Given another bake, it looks
/// them up again and replans, as it does when it finds itself far from where it was.
///
/// The calls fail, with `InvalidArgument`, only on a point that is not finite or a negative option.
class Agent {
 public:
  /// Sets the goal that the next `steer` plans for. `mesh` is used only for its origin.
  Result<> setGoal(const NavMesh& mesh, Vec3 goal);
  void clearGoal();

  /// Returns which way to walk. Call it each tick with the position of the feet. Unless it plans,
  /// its cost does not grow with the mesh or the path.
  [[nodiscard]] Result<Steering> steer(const NavMesh& mesh, Vec3 position,
                                       const SteerOptions& options = {});

  /// The polygon under the agent at the last `steer`. Null if that found no ground within reach.
  PolygonId polygon() const { return polygon_; }

  bool operator==(const Agent&) const = default;

 private:
  void follow(const detail::Baked& baked, Vec3 feet, float reach);
  bool plan(const detail::Baked& baked, float reach);

  std::optional<std::array<double, 3>> goal_;  // Relative to the world's first origin.
  PolygonId polygon_;
  Vec3 place_, end_;                     // Feet and path end, in bake space.
  std::vector<std::uint64_t> corridor_;  // The path's polygons, from its end back to `polygon_`.
  bool complete_{};
};

}  // namespace keel::nav
