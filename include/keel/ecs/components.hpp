// The components that give an entity a body, a character, a vehicle or a joint, and the way back
// from an event to its entity. They are plain values, to copy and roll back with the rest of a
// registry.
#pragma once

#include <cstdint>
#include <entt/entity/entity.hpp>

#include "keel/body_desc.hpp"
#include "keel/character.hpp"
#include "keel/events.hpp"
#include "keel/joint_desc.hpp"
#include "keel/vehicle_desc.hpp"

namespace keel::ecs {

/// Gives an entity a rigid body. The entity's transform, if it has one, overrides the pose here.
/// The pose, the velocities and `sleeping` say only how the body starts. Patching any other field
/// edits the body in place, with `colliders` matched by their order. The binding owns the body's
/// `userData`; a collider's is yours.
struct Body {
  BodyDesc desc{};
};

/// Gives an entity a character, instead of a `Body`. The feet are at the transform's position, and
/// the binding leaves the transform's rotation to you.
struct Character {
  CharacterDesc desc{};
};

/// Makes the entity's `Body` the chassis of a vehicle. The binding sets the chassis in `desc`. To
/// drive, patch `desc.input`, or use the handle.
struct Vehicle {
  VehicleDesc desc{};
};

/// Joins two entities. The joint is built once both have a body or a character. Its anchors then
/// become `desc.frames`, as in `keel::Joint::desc`, so a later patch leaves the joint where it is
/// on the bodies. The binding sets the bodies and `userData` in `desc`.
struct Joint {
  entt::entity entityA{entt::null};
  entt::entity entityB{entt::null};  ///< Null attaches the joint to the world.
  JointDesc desc{};

  /// Set by the step that breaks the joint. The next step destroys the entity, unless you patch
  /// this back to false to have the joint built again. An entity with a body of its own loses only
  /// this component.
  bool broken{};
};

namespace detail {
static_assert(sizeof(entt::entity) <= 4, "an entity must fit in half of a user data word");

// Marks user data as an entity, so that entity 0 differs from no user data and from the game's own
// numbers.
inline constexpr std::uint64_t kMarker = std::uint64_t{0x4B45'4E54} << 32;

constexpr std::uint64_t tagOf(entt::entity entity) { return kMarker | entt::to_integral(entity); }
}  // namespace detail

/// The entity behind a body's or joint's `userData`, as events, hits and moved bodies give it, or
/// null for an object that no binding built. The entity may have been destroyed since.
constexpr entt::entity entityOf(std::uint64_t userData) {
  if (userData >> 32 != detail::kMarker >> 32) return entt::null;
  return static_cast<entt::entity>(userData & 0xFFFF'FFFF);
}

constexpr entt::entity entityOf(const Party& party) { return entityOf(party.bodyUserData); }

/// How a binding reads and writes a transform, in the host's space. The default serves any type
/// with a `Vec3 position` and a `Quat rotation`, such as `Pose`. Specialise it for yours.
template <class Transform>
struct TransformTraits {
  static Pose read(const Transform& transform) { return {transform.position, transform.rotation}; }

  static void write(Transform& transform, const Pose& pose) {
    transform.position = pose.position;
    transform.rotation = pose.rotation;
  }
};

/// What the game did with its registry when it restored the world.
enum class Entities {
  /// The game left the registry alone. Entities are destroyed and recreated to match the world.
  FollowWorld,

  /// The game rolled the registry back too. The registry decides what exists, and no entity is
  /// created or destroyed.
  RolledBack,
};

}  // namespace keel::ecs
