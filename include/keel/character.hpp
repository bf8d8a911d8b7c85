// Characters: capsules that a game moves by hand, and that walk instead of tumbling.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "keel/body.hpp"
#include "keel/detail/handle.hpp"
#include "keel/queries.hpp"

namespace keel {

/// The description of a character. Up is +Y. An omitted value is the SI one in its comment,
/// whatever the world's units.
struct CharacterDesc {
  std::string name{};
  Vec3 position{};  ///< The position of the feet.
  /// The size of the whole capsule. Omitted: 0.3 m and 1.8 m.
  std::optional<float> radius{}, height{};

  /// Any convex shape, instead of `radius` and `height`. Its lowest point is put at the feet.
  std::optional<Shape> shape{};

  float slopeLimit{0.7853982F};  ///< In radians, up to π/2. A surface no steeper is ground.

  std::optional<float> stepHeight{};  ///< The highest step that it climbs. Omitted: 0.3 m.
  std::optional<float> skinWidth{};   ///< The gap that it keeps to everything. Omitted: 0.01 m.
  std::optional<float> groundSnap{};  ///< How far it follows ground down. Omitted: 0.1 m.

  std::optional<float> mass{};          ///< What it weighs on dynamic ground. Omitted: 80 kg.
  std::optional<float> maxPushForce{};  ///< The most force that it pushes with. Omitted: 500 N.

  bool ridePlatforms{true};  ///< Whether moving ground carries it.
  Filter filter{};
  std::uint64_t userData{};

  bool operator==(const CharacterDesc&) const = default;
};

struct MoveOptions {
  /// One-way colliders do not block this move, and one that it stands on lets it go on falling.
  bool dropThroughOneWay{};

  /// Whether to follow the ground down. A move away from the ground, such as a jump, never snaps.
  bool snapToGround{true};

  bool operator==(const MoveOptions&) const = default;
};

/// What a character stands on.
struct Ground {
  Party on{};
  Vec3 point{}, normal{};
  Vec3 velocity{};  ///< The velocity of the surface at `point`, a conveyor's included.

  bool operator==(const Ground&) const = default;
};

struct MoveResult {
  Vec3 position{};  ///< The position of the feet.

  /// The velocity that was asked for, less what was blocked. The ground's motion, steps, snapping
  /// and leaving an overlap are not in it, so it can be fed to the next move.
  Vec3 velocity{};

  bool grounded{};
  Ground ground{};  ///< Blank unless `grounded`.

  /// What the character ran into, in order, once for each collider. Valid until this character's
  /// next move, its removal or a restore.
  std::span<const CastHit> hits{};

  std::uint64_t geometryRevision{};  ///< The world's `geometryRevision` during the move.
};

/// A read-only handle to a character, as a const world gives. On a stale one, a getter reports it
/// and returns a neutral value.
class CharacterView : public detail::Handle<BodyId> {
 public:
  bool valid() const;

  /// Returns the description as authored, with the present position.
  CharacterDesc desc() const;

  /// The position of the feet.
  Vec3 position() const;

  /// The ground is that of the last move, unless the character has since been teleported or that
  /// ground has been removed.
  bool grounded() const;
  std::optional<Ground> ground() const;

  RigidBodyView body() const;
};

/// A handle to a character, which is a `KinematicPosition` body with one collider and has that
/// body's id. `PhysicsWorld::removeBody` removes it.
///
/// On a stale handle, or the id of a body that is not a character, a getter reports it and returns
/// a neutral value, and a write fails with `StaleHandle`.
class Character : public CharacterView {
 public:
  /// Returns the character's body, for listeners, interpolation, `ignore` and `setEnabled`. Its
  /// origin is the feet. A change of its type, rotation, shape or set of colliders fails with
  /// `InvalidState`, as a target does.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it gives a writable handle
  RigidBody body() const;

  /// Applies an edited `desc()`, all or nothing, apart from `position`: the feet stay where they
  /// are. It fails with `InvalidState` if a new shape would not fit, as when standing up under a
  /// low ceiling.
  Result<> update(const CharacterDesc& desc) const;

  /// Leaves any overlap, rides the ground's motion for this tick, and then moves by
  /// `velocity * dt`, sliding along what it meets. It applies no gravity: put that in `velocity`.
  ///
  /// The capsule is placed at once, so later queries and moves see it, and it may move several
  /// times in a tick. The next step drives it from where the tick began to where it ended. Dynamic
  /// bodies block it, and get an impulse within `maxPushForce`. Sensors do not block it, and see it
  /// in the step.
  ///
  /// Fails with `InvalidArgument` on a value that is not finite or is past `keel::limits`, and with
  /// `InvalidState` while its body is disabled.
  Result<MoveResult> moveAndSlide(Vec3 velocity, float dt, const MoveOptions& options = {}) const;

  /// Puts the feet at `position` at once. In this tick it pushes nothing.
  Result<> teleport(Vec3 position) const;
};

}  // namespace keel
