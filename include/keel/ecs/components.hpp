// The components that give an entity a body, a character or a joint, and the way back from an event
// to its entity. They are plain values, to copy and roll back with the rest of a registry.
#pragma once

#include <cstdint>
#include <entt/entity/entity.hpp>

#include "keel/body_desc.hpp"
#include "keel/character.hpp"
#include "keel/events.hpp"
#include "keel/joint_desc.hpp"

namespace keel::ecs {

/// The entity's transform, if it has one, wins over the pose here. The pose, the velocities and
/// `sleeping` say only how the body starts. Patching the rest edits it in place, with `colliders`
/// matched by their order. The body's `userData` is the binding's; a collider's is yours.
struct Body {
  BodyDesc desc{};
};

/// Instead of a `Body`. Its feet are at the transform's position, and the rotation stays yours.
struct Character {
  CharacterDesc desc{};
};

/// Built once both entities have a body or a character. Its anchors then become `desc.frames`, as
/// in `keel::Joint::desc`, so a later patch leaves the joint where it is on the bodies. The bodies
/// and `userData` in `desc` are the binding's.
struct Joint {
  entt::entity entityA{entt::null};
  entt::entity entityB{entt::null};  ///< Null is the world.
  JointDesc desc{};

  /// Set by the step that breaks it. The next step destroys the entity, unless you patch this back
  /// to have the joint built again. An entity with a body of its own loses only this component.
  bool broken{};
};

namespace detail {
static_assert(sizeof(entt::entity) <= 4, "an entity must fit in half of a user data word");

// Tells entity 0 from no user data, and an entity from the game's own numbers.
inline constexpr std::uint64_t kMark = std::uint64_t{0x4B45'4E54} << 32;

constexpr std::uint64_t tagOf(entt::entity entity) { return kMark | entt::to_integral(entity); }
}  // namespace detail

/// The entity behind a body's or joint's `userData`, as events, hits and moved bodies give it, or
/// null for an object that no binding built. The entity may have been destroyed since.
constexpr entt::entity entityOf(std::uint64_t userData) {
  if (userData >> 32 != detail::kMark >> 32) return entt::null;
  return static_cast<entt::entity>(userData & 0xFFFF'FFFF);
}

constexpr entt::entity entityOf(const Party& party) { return entityOf(party.bodyUserData); }

/// How a binding reads and writes a transform, in the host's space. This serves any type with a
/// `Vec3 position` and a `Quat rotation`, such as `Pose`. Specialise it for yours.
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
  /// Nothing. The world says what exists: entities are destroyed and made again to match it.
  FollowWorld,

  /// It put the registry back too. That says what exists, and no entity is made or destroyed.
  RolledBack,
};

}  // namespace keel::ecs
