// Characters: capsules that a game moves by hand, and that walk instead of tumbling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/body.hpp"
#include "keel/collider.hpp"
#include "keel/detail/handle.hpp"
#include "keel/options.hpp"
#include "keel/queries.hpp"
#include "keel/snapshot.hpp"

namespace keel {

/// The description of a character. An omitted value is the SI one in its comment,
/// whatever the world's units.
struct CharacterDesc {
  std::string name{};
  Vec3 position{};  ///< The position of the feet.
  /// The size of the whole capsule. Omitted: 0.3 m and 1.8 m.
  std::optional<float> radius{}, height{};

  /// Any convex shape, instead of `radius` and `height`. Its lowest point is put at the feet. A
  /// capsule, cylinder or cone is stood along the world's up. Any other is in the world's axes.
  std::optional<Shape> shape{};

  float slopeLimit{0.7853982F};  ///< In radians, up to π/2. A surface no steeper is ground.

  std::optional<float> stepHeight{};  ///< The highest step that it climbs. Omitted: 0.3 m.
  std::optional<float> skinWidth{};   ///< The gap that it keeps to everything. Omitted: 0.01 m.
  std::optional<float> groundSnap{};  ///< How far it follows ground down. Omitted: 0.1 m.

  /// What it weighs, and what it takes to knock it back. Omitted: 80 kg. At 0 it weighs nothing,
  /// and no body moves it.
  std::optional<float> mass{};

  /// The most force that it pushes with, and stands firm against. Omitted: 500 N.
  std::optional<float> maxPushForce{};

  bool ridePlatforms{true};  ///< Whether moving ground carries it.
  Filter filter{};
  std::uint64_t userData{};

  std::optional<CharacterMode> mode{};  ///< Omitted: `WorldOptions::characterMode`.

  /// The force that it can be squeezed with before it is `Crushed`. Omitted: 100 N for each kg.
  std::optional<float> crushForce{};

  std::optional<Vec3> up{};      ///< See `Character::setUp`. Omitted: the world's.
  std::optional<Vec3> facing{};  ///< See `Character::setFacing`. Omitted: it is not turned.

  /// Colliders that the character carries, placed from its feet as it faces +X (or +Y where X is
  /// up). A sensor reports triggers. Any other is seen by queries and sensors, and touches nothing.
  std::vector<ColliderDesc> hitBoxes{};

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
  Vec3 velocity{};        ///< The velocity of the surface at `point`, a conveyor's included.
  MaterialId material{};  ///< The material at `point`, or null if there is none.

  bool operator==(const Ground&) const = default;
};

struct MoveResult {
  Vec3 position{};  ///< The position of the feet.

  /// The velocity that was asked for, less what was blocked, and with any upward or downward push
  /// that the character has had from a body or a joint. The ground's motion, steps, snapping,
  /// leaving an overlap and `knockback` are not in it, so it can be fed to the next move.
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

  /// The last move's `MoveResult::velocity`, but without the speed at which a body that it pushed
  /// gave way. It is part of the character's state, so a falling speed taken from it needs no
  /// saving.
  Vec3 velocity() const;

  /// The velocity that bodies, joints and `setKnockback` have given it, on top of its moves.
  Vec3 knockback() const;

  /// Whether it is still being squeezed as when `Crushed` was emitted.
  bool crushed() const;

  /// How it lies in water. Water does not move a character, so make it swim or wade by this.
  Immersion immersion() const;

  Vec3 up() const;  ///< The character's own up or else the world's, of unit length.

  RigidBodyView body() const;

  /// Returns all that the character's next move depends on, as bytes to keep or to send: its
  /// position, ground, velocity, knockback, up and facing, and its size and settings. Its name,
  /// filter, user data and hit boxes are left out.
  std::vector<std::byte> saveState() const;
};

/// A handle to a character, which is a `KinematicPosition` body and has that body's id. The
/// body's first collider is the character's shape, and any others are its hit boxes.
/// `PhysicsWorld::removeBody` removes it.
///
/// On a stale handle, or the id of a body that is not a character, a getter reports it and returns
/// a neutral value, and a write fails with `StaleHandle`.
class Character : public CharacterView {
 public:
  /// Returns the character's body, for listeners, interpolation, `ignore` and `setEnabled`. Its
  /// origin is the feet. A change of its type, its rotation or the shape of its first collider
  /// fails with `InvalidState`, as a target does.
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

  /// Puts the feet at `position` at once, and ends any knockback. In this tick it pushes nothing.
  Result<> teleport(Vec3 position) const;

  /// Gives the character an up of its own, in any direction, for a planet or a wall to walk on. Its
  /// body turns at once: about its feet for a small turn, and about its middle from a right angle.
  ///
  /// Fails with `InvalidArgument` if `up` is zero or not finite, or in 2D is off the plane.
  Result<> setUp(Vec3 up) const;

  /// Turns the character's +X to `direction`, in world space. In 3D its whole body turns about its
  /// up. In 2D only its hit boxes do: they are mirrored if it walks, and turn about its middle if
  /// it is top-down. It fails as `setUp` does.
  Result<> setFacing(Vec3 direction) const;

  /// Replaces `knockback`, as for an explosion, or to stop a slide. On the ground the character
  /// brakes that with `maxPushForce`, or at 5 m/s² if that is more.
  Result<> setKnockback(Vec3 velocity) const;

  /// Makes the character what `saveState` saw, in this world or in one whose level has the same
  /// ids. If its ground has moved since, it is put on the same spot of that ground.
  ///
  /// Fails with `CorruptData` if the bytes are damaged, `Incompatible` if a later Keel wrote them,
  /// `LimitExceeded` past 64 KiB, `InvalidArgument` on a bad value in them, and `InvalidState`
  /// while its body is disabled.
  Result<> restoreState(std::span<const std::byte> state) const;

  /// Restores `state` and makes the character's moves since then again, without stepping the world.
  /// `net::CharacterPredictor` does the bookkeeping for this.
  ///
  /// Each of `moments` is a snapshot that this world took just before one tick's moves. For each
  /// in turn, `move` is called with its index, and sees the world as it was then. It may read,
  /// query and write to this character. Other writes are refused, and its moves push nothing.
  ///
  /// Fails as `restoreState` does, with `InvalidArgument` if a moment is not this world's or lacks
  /// the character, and with `InvalidState` from this world's own callbacks.
  Result<> replay(std::span<const std::byte> state, std::span<const Snapshot> moments,
                  const std::function<void(std::size_t)>& move) const;
};

}  // namespace keel
