// Steering many characters at once, round each other and round whatever else moves.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/nav/agent.hpp"
#include "keel/result.hpp"

namespace keel::nav {

inline constexpr std::size_t kMaxCrowdSize = 65535;

/// What one character of a crowd is to do in this tick.
struct CrowdMove {
  BodyId character{};
  Vec3 velocity{};      ///< Horizontal. Add gravity, and pass it to `Character::moveAndSlide`.
  Steering steering{};  ///< The state of its path, and the way that it would go if it were alone.

  bool operator==(const CrowdMove&) const = default;
};

namespace detail {

/// One character of a crowd. Points and velocities are in the space of the bake.
struct Member {
  /// The edges of the mesh that were nearest when the character was at `center`.
  struct Boundary {
    BakeId bake{};
    Vec3 center{};
    std::array<std::array<Vec3, 2>, 8> edges{};
    std::size_t count{};

    bool operator==(const Boundary&) const = default;
  };

  BodyId character{};
  float speed{};  ///< In the world's units.
  Progress progress{};
  Boundary boundary{};
  Vec3 feet{}, velocity{};  ///< As of the last tick.
  float delay{};            ///< Grows, in seconds, while it makes little headway.
  Vec3 stallPlace{};        ///< A place that it has been near for `stallTime` seconds.
  float stallTime{};
  int demotions{};  ///< How often it has had right of way and got nowhere, since its goal was set.
  int detour{};     ///< 1 while it goes left of a crate, -1 while right, and otherwise 0.
  int deadEnds{};   ///< How many ways round the crates ahead have led it to a wall.
  bool arrived{};   ///< Whether it had arrived in the last tick.
  bool settled{};   ///< Whether it has arrived at any time since its goal was set.

  bool operator==(const Member&) const = default;
};

}  // namespace detail

/// Characters of one size that walk on one mesh. Each follows its path as an `Agent` does, avoids
/// the others, and goes round dynamic and kinematic bodies, such as crates and the player.
///
/// Where there is no room to pass, the character that was created later gives way, and one that has
/// arrived or has no goal gives way to all. One that gets nowhere with its right of way loses it.
/// Nobody is pushed: giving way is a part of its velocity.
///
/// A crowd moves nothing itself, and keeps no reference to the world or the mesh. It is a plain
/// value, so save it with the rest of the game's state.
///
/// A call that names a character that is not in the crowd fails with `StaleHandle`.
class Crowd {
 public:
  /// Adds a character, which walks at up to `speed`. Fails with `InvalidArgument` if the speed is
  /// negative or not finite, or the id is null or in the crowd already, and with `LimitExceeded`
  /// past `kMaxCrowdSize`.
  Result<> add(BodyId character, float speed);
  Result<> remove(BodyId character);
  std::size_t size() const { return members_.size(); }

  /// With a speed of 0, a character stands its ground and the others go round it.
  Result<> setSpeed(BodyId character, float speed);

  /// These three are as `Agent`'s.
  Result<> setGoal(const NavMesh& mesh, BodyId character, Vec3 goal);
  Result<> clearGoal(BodyId character);
  Result<> leaveLink(BodyId character);

  /// Decides each character's velocity for a tick of `dt` seconds. Call it once a tick, and then
  /// move every character, those that have arrived too.
  ///
  /// The moves are in order of id, and are valid until the crowd is next steered or assigned to. A
  /// character whose body is disabled has none. An id that is not a character of the world, as
  /// after its removal, leaves the crowd.
  ///
  /// Fails and changes nothing with `InvalidArgument` on a bad option or a `dt` that is not from a
  /// microsecond to `limits::kMaxStep`, and as `Level::regather` does on a world that does not suit
  /// the mesh.
  [[nodiscard]] Result<std::span<const CrowdMove>> steer(const PhysicsWorld& world,
                                                         const NavMesh& mesh, float dt,
                                                         const SteerOptions& options = {});

  bool operator==(const Crowd&) const = default;

 private:
  std::vector<detail::Member> members_;  // In order of id.
  std::vector<CrowdMove> moves_;
};

}  // namespace keel::nav
