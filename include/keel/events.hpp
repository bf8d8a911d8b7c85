// What a step reports. Events are plain values in the world's units, safe to copy and to keep after
// what they name is gone.
//
// For each pair of colliders, start and end strictly alternate, as do enter and exit. Within a step
// the kinds come in the order: collision ends, trigger exits, collision starts, trigger enters,
// stays, wakes, sleeps, joint breaks, falls, crushes, water exits, water enters. Within a kind
// they come by ascending ids.
#pragma once

#include <cstdint>

#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel {

/// One side of an event or a hit.
struct Party {
  BodyId body{};
  ColliderId collider{};
  std::uint64_t bodyUserData{}, colliderUserData{};

  bool operator==(const Party&) const = default;
};

/// One point of a contact, in world space.
struct ContactPoint {
  Vec3 pointOnA{}, pointOnB{};
  Vec3 normal{};       ///< Unit length, from `a` to `b`.
  float separation{};  ///< Negative where the two overlap.
  float impulse{};     ///< The normal impulse over this step. Never negative.

  /// The piece that is touched, if either collider is hollow, numbered as `CastHit::triangle` is.
  /// One piece may stand for its neighbours in the same plane, unless the collider has `materials`.
  std::uint32_t triangle{};

  bool operator==(const ContactPoint&) const = default;
};

/// Two solid colliders began to touch, at least one of them on a dynamic body.
struct CollisionStart {
  Party a{}, b{};           ///< `a` has the lower collider id.
  ContactPoint contact{};   ///< The deepest point; `PhysicsWorld::contactPoints` has them all.
  Vec3 relativeVelocity{};  ///< Velocity of `b` minus `a` at that point, before the solve.
  Vec3 totalImpulse{};      ///< The sum of the normal impulses on `b`, over all the points.
  MaterialId materialA{}, materialB{};  ///< The materials at `contact`. Null where there is none.

  bool operator==(const CollisionStart&) const = default;
};

/// Two colliders still touch, and one of their bodies is awake. These events are built only on
/// request: see `PhysicsWorld::collectStayEvents`. The fields are those of `CollisionStart`.
struct CollisionStay {
  Party a{}, b{};
  ContactPoint contact{};
  Vec3 relativeVelocity{}, totalImpulse{};
  MaterialId materialA{}, materialB{};

  bool operator==(const CollisionStay&) const = default;
};

/// Two colliders separated, or one was removed, disabled, filtered out or made a sensor. Falling
/// asleep does not end a collision.
struct CollisionEnd {
  Party a{}, b{};
  bool removed{};  ///< One of the colliders no longer exists.

  bool operator==(const CollisionEnd&) const = default;
};

/// A collider began to overlap a sensor of another body. A sensor detects sleeping bodies and other
/// sensors too, unless both bodies are static or both shapes are hollow. Two sensors give one event
/// from each side.
struct TriggerEnter {
  Party sensor{}, other{};

  bool operator==(const TriggerEnter&) const = default;
};

struct TriggerExit {
  Party sensor{}, other{};
  bool removed{};  ///< One of the colliders no longer exists.

  bool operator==(const TriggerExit&) const = default;
};

/// A dynamic body fell asleep.
struct BodySleep {
  BodyId body{};
  std::uint64_t userData{};

  bool operator==(const BodySleep&) const = default;
};

/// A sleeping body woke, for whatever reason.
struct BodyWake {
  BodyId body{};
  std::uint64_t userData{};

  bool operator==(const BodyWake&) const = default;
};

/// A joint's reaction passed one of its thresholds. The joint is already gone.
struct JointBreak {
  JointId joint{};
  std::uint64_t userData{};
  float force{}, torque{};  ///< The magnitudes of the reaction that broke the joint.
  BodyId bodyA{}, bodyB{};  ///< The bodies that came apart, as in the `JointDesc`.

  bool operator==(const JointBreak&) const = default;
};

/// A dynamic body or a character ended the step below `WorldOptions::destroyBelowHeight`. The next
/// step removes it, unless it is back above by then.
struct FellOutOfWorld {
  BodyId body{};
  std::uint64_t userData{};

  bool operator==(const FellOutOfWorld&) const = default;
};

/// A character began to be squeezed: by a kinematic body that left it no room, or by dynamic ones
/// with more than its `crushForce`. Nothing happens to it unless the game acts.
struct Crushed {
  BodyId body{};
  std::uint64_t userData{};
  Party by{};  ///< What pressed on it hardest.

  bool operator==(const Crushed&) const = default;
};

/// Part of a character, or of a body that is not static, went into a `WaterField`. For each body
/// and field, enter and exit strictly alternate.
struct WaterEnter {
  BodyId body{};
  std::uint64_t userData{};
  FieldId water{};
  Vec3 point{};     ///< The centre of the part that is wet.
  Vec3 velocity{};  ///< The body's, at the start of the step in which it went in.

  bool operator==(const WaterEnter&) const = default;
};

/// The last of a body left the water, or one of the two was removed, disabled or filtered out.
struct WaterExit {
  BodyId body{};
  std::uint64_t userData{};
  FieldId water{};
  bool removed{};  ///< The body or the field no longer exists.

  bool operator==(const WaterExit&) const = default;
};

/// An entry of `PhysicsWorld::movedBodies`.
struct MovedBody {
  BodyId body{};
  std::uint64_t userData{};
  Pose previous{};  ///< The pose at the start of the step, after any teleport.
  Pose current{};

  bool operator==(const MovedBody&) const = default;
};

}  // namespace keel
