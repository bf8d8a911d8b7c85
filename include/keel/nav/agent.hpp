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

  /// Set when the agent has come to a link, and for as long as it is on it. The game is to take the
  /// character across, and `direction` is zero. The agent goes on by itself once the feet are
  /// within the character's radius of `link->to`, or after `Agent::leaveLink`.
  std::optional<Crossing> link{};

  bool operator==(const Steering&) const = default;
};

namespace detail {

/// How far one character has come along its path. The points in doubles are relative to the world's
/// first origin, and the others are in the space of the bake.
struct Progress {
  struct OnLink {
    MarkId link{};
    std::uint64_t userData{};
    std::array<double, 3> from{}, to{};

    bool operator==(const OnLink&) const = default;
  };

  std::optional<std::array<double, 3>> goal{};
  PolygonId polygon{};
  Vec3 place{}, end{};                    ///< The ground under the feet, and the end of the path.
  std::vector<std::uint64_t> corridor{};  ///< The path's polygons, from its end back to `polygon`.
  bool complete{};
  std::optional<Vec3> corner{};  ///< The corner that it last made for.
  std::optional<OnLink> onLink{};

  bool operator==(const Progress&) const = default;
};

/// What an agent remembers in order to feel its way round something that is not on the mesh.
struct Sidestep {
  Vec3 feet{}, heading{};  ///< Where it was at the last call, and which way it was sent.
  Vec3 move{};             ///< How it had moved since the call before that.
  int blockedCalls{}, stillCalls{};
  float angle{};  ///< How far to the right of its path it is heading, in radians.

  bool operator==(const Sidestep&) const = default;
};

}  // namespace detail

/// Where one character is on a mesh, and the polygons between there and its goal. It moves nothing
/// itself. It is a plain value, so save it with the rest of the game's state.
///
/// An agent's polygons are tied to the bake that it last steered on. Given another bake, it looks
/// them up again and replans, as it does when it finds itself far from where it was.
///
/// An agent sees only the mesh. If its character is held up for some ticks, it bears right until it
/// is free. A `Crowd` sees other characters and crates, and goes round them in good time.
///
/// The calls fail, with `InvalidArgument`, only on a point that is not finite or a negative option.
class Agent {
 public:
  /// Sets the goal that the next `steer` plans for. `mesh` is used only for its origin.
  Result<> setGoal(const NavMesh& mesh, Vec3 goal);
  void clearGoal();

  /// Ends the crossing of a link, wherever the character is, as after a jump that fell short. The
  /// next `steer` plans from there.
  void leaveLink();

  /// Returns which way to walk. Call it each tick with the position of the feet. Unless it plans,
  /// its cost does not grow with the mesh or the path.
  [[nodiscard]] Result<Steering> steer(const NavMesh& mesh, Vec3 position,
                                       const SteerOptions& options = {});

  /// The polygon under the agent at the last `steer`. Null if that found no ground within reach.
  PolygonId polygon() const { return progress_.polygon; }

  bool operator==(const Agent&) const = default;

 private:
  detail::Progress progress_;
  detail::Sidestep sidestep_;
};

}  // namespace keel::nav
