// Keeps the world's bodies and characters in sync with their components and transforms.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "keel/detail/binding.hpp"
#include "keel/detail/prefetch.hpp"
#include "keel/ecs/detail/joint_sync.hpp"
#include "keel/ecs/detail/links.hpp"
#include "keel/ecs/detail/vehicle_sync.hpp"

namespace keel::ecs::detail {

template <class Transform, class Traits>
class BodySync {
 public:
  BodySync(entt::registry& registry, PhysicsWorld& world, JointSync& joints, VehicleSync& vehicles)
      : registry_(registry),
        world_(world),
        joints_(joints),
        vehicles_(vehicles),
        transforms_(registry.storage<Transform>()),
        space_(world),
        links_(registry, world),
        connections_(registry) {
    watch<Body>();
    watch<Character>();
    connect<&BodySync::onTransformChange>(registry.on_construct<Transform>());
    connect<&BodySync::onTransformChange>(registry.on_update<Transform>());
  }

  keel::detail::HostSpace& space() { return space_; }
  RigidBody bodyOf(entt::entity entity) const { return links_.objectOf(entity); }

  /// Applies component and transform changes to the world, and calls `note` with each result.
  /// Removals go first, so that nothing is built inside a body that is about to be removed.
  template <class Note>
  void sync(Note&& note) {
    const std::span<const entt::entity> changed = links_.changed.take();
    for (const entt::entity entity : changed) removeIfUnwanted(entity);
    for (const entt::entity entity : changed) note(buildOrUpdate(entity));
    keel::detail::inBatches(dirtyPoses_.take(), [&](std::span<const entt::entity> batch) {
      keel::detail::fetchBodies(*world_, batch, [this](entt::entity entity) {
        const Link* link = links_.find(entity);
        return link != nullptr ? link->id : BodyId{};
      });
      for (const entt::entity entity : batch) note(pushTransform(entity));
    });
  }

  /// After a step: writes the transforms, and destroys the entities of bodies that it removed.
  void publish() {
    keel::detail::inBatches(world_->movedBodies(), [this](std::span<const MovedBody> batch) {
      prefetchBatch(batch);
      for (const MovedBody& moved : batch) publishMoved(moved);
    });
    for (const entt::entity entity : falling_.take()) {
      const Link* link = links_.find(entity);
      if (link != nullptr && !link->removed && !bodyOf(entity).valid()) registry_->destroy(entity);
    }
    for (const FellOutOfWorld& event : world_->events<FellOutOfWorld>()) {
      falling_.add(entityOf(event.userData));
    }
  }

  /// Relinks the bodies after a restore. Returns the joints whose components must be written again.
  std::vector<JointId> followRestore(std::vector<BodyId> found, std::span<const BodyId> gone,
                                     std::span<const BodyId> moved, Entities entities) {
    for (const BodyId id : moved) {
      if (links_.ownerOf(id) != taggedEntity(world_->body(id))) found.push_back(id);
    }
    std::vector<JointId> joints;
    const auto keep = [&](entt::entity entity, BodyId id) {
      const RigidBody body = world_->body(id);
      links_.find(entity)->character = world_->character(id).valid();
      if (entities == Entities::FollowWorld) {
        writeComponent(entity, body);
        joints.insert(joints.end(), body.joints().begin(), body.joints().end());
      } else if (!isWanted(entity, *links_.find(entity))) {
        links_.changed.add(entity);
      }
      restorePose(entity);
      joints_.queueWaitingFor(entity);
    };
    const auto lose = [&](entt::entity entity) {
      if (entities == Entities::FollowWorld && registry_->valid(entity)) registry_->destroy(entity);
      links_.changed.add(entity);
    };
    links_.restore(std::move(found), gone, entities, keep, lose);
    for (const BodyId id : moved) restorePose(links_.ownerOf(id));
    for (const entt::entity entity : dirtyPoses_.take()) restorePose(entity);
    return joints;
  }

  /// Applies an origin shift, given in world coordinates, to every body and character entity.
  void followOrigin(Vec3 shift) {
    shiftAll<Body>(shift);
    shiftAll<Character>(shift);
  }

  /// Converts a world pose of the entity's body to the pose that its transform would get.
  Pose hostPose(entt::entity entity, const Pose& inWorld) const {
    const bool character = world_->character(bodyOf(entity)).valid();
    return toHost(poseOf(entity).value_or(space_.frame()), inWorld, character);
  }

 private:
  struct Link {
    BodyId id{};
    Pose synced{};     // The transform's pose when the binding last wrote or read it.
    bool poseDirty{};  // The game has moved the transform since `synced`.
    bool removed{};    // The component was removed, so one that is there now is new.
    bool character{};
  };

  template <auto Handler, class Sink>
  void connect(Sink sink) {
    connections_.add(sink.template connect<Handler>(*this));
  }

  template <class Component>
  void watch() {
    connect<&BodySync::onChange>(registry_->on_construct<Component>());
    connect<&BodySync::onChange>(registry_->on_update<Component>());
    connect<&BodySync::onRemove<Component>>(registry_->on_destroy<Component>());
    for (const entt::entity entity : registry_->view<Component>()) links_.changed.add(entity);
  }

  void onChange(entt::registry& /*registry*/, entt::entity entity) {
    if (entity != muted_) links_.changed.add(entity);
  }

  template <class Component>
  void onRemove(entt::registry& /*registry*/, entt::entity entity) {
    if (entity == muted_) return;
    Link* link = links_.find(entity);
    if (link != nullptr && link->character == std::is_same_v<Component, Character>) {
      link->removed = true;
    }
    links_.changed.add(entity);
  }

  // Queues a transform that the game moved. A patch that leaves the pose unchanged is ignored, or
  // it would teleport the body back to that pose.
  void onTransformChange(entt::registry& /*registry*/, entt::entity entity) {
    Link* link = entity != muted_ ? links_.find(entity) : nullptr;
    if (link == nullptr) return;
    const Pose pose = Traits::read(transforms_.get(entity));
    if (link->character ? pose.position == link->synced.position : pose == link->synced) return;
    if (!std::exchange(link->poseDirty, true)) dirtyPoses_.add(entity);
  }

  std::optional<Pose> poseOf(entt::entity entity) const {
    if (!transforms_.contains(entity)) return {};
    return Traits::read(transforms_.get(entity));
  }

  Pose toHost(const Pose& before, const Pose& inWorld, bool character) const {
    const Pose pose = space_.toHost(inWorld, before.position);
    return {pose.position, character ? before.rotation : pose.rotation};
  }

  void write(entt::entity entity, Link* link, const Pose& pose) {
    quietly(muted_, entity, [&] {
      transforms_.patch(entity, [&](Transform& transform) {
        Traits::write(transform, pose);
        if (link != nullptr) link->synced = Traits::read(transform);
      });
    });
  }

  void writeWorldPose(entt::entity entity, Link& link, const Pose& inWorld) {
    if (const std::optional<Pose> before = poseOf(entity)) {
      write(entity, &link, toHost(*before, inWorld, link.character));
    }
  }

  void prefetchBatch(std::span<const MovedBody> batch) {
    for (const MovedBody& moved : batch) {
      if (const Link* link = links_.find(entityOf(moved.userData))) keel::detail::prefetch(*link);
    }
    for (const MovedBody& moved : batch) {
      const entt::entity entity = entityOf(moved.userData);
      if (transforms_.contains(entity)) keel::detail::prefetch(transforms_.get(entity));
    }
  }

  void publishMoved(const MovedBody& moved) {
    const entt::entity entity = entityOf(moved.userData);
    Link* link = links_.find(entity);
    if (link != nullptr && link->id == moved.body && !link->poseDirty) {
      writeWorldPose(entity, *link, moved.current);
    }
  }

  bool isWanted(entt::entity entity, const Link& link) const {
    return link.character ? registry_->all_of<Character>(entity) : registry_->all_of<Body>(entity);
  }

  void removeIfUnwanted(entt::entity entity) {
    const Link* link = links_.find(entity);
    if (link == nullptr || (!link->removed && isWanted(entity, *link))) return;
    if (const RigidBody body = bodyOf(entity); body.valid()) {
      joints_.queueJointsOf(body);
      world_->removeBody(body);
    }
    links_.erase(entity);
  }

  static Result<> editBody(RigidBody body, BodyDesc desc) {
    desc.position = body.position();
    desc.rotation = body.rotation();
    desc.linearVelocity = body.linearVelocity();
    desc.angularVelocity = body.angularVelocity();
    desc.sleeping = body.sleeping();
    desc.userData = body.userData();
    return body.updateWithColliders(desc);
  }

  Result<> buildOrUpdate(entt::entity entity) {
    const Body* body = registry_->try_get<Body>(entity);
    const Character* character = registry_->try_get<Character>(entity);
    if (body != nullptr && character != nullptr) {
      return keel::detail::reportError(
          *world_, {ErrorCode::InvalidState,
                    "Binding::sync: entity " + std::to_string(entt::to_integral(entity)) +
                        " has a Body and a Character; it must have only one"});
    }
    const RigidBody built = bodyOf(entity);
    if (body != nullptr) {
      return built.valid() ? editBody(built, body->desc) : build(entity, body->desc);
    }
    if (character == nullptr) return {};
    if (!built.valid()) return build(entity, character->desc);
    CharacterDesc desc = character->desc;
    const CharacterDesc present = world_->character(built).desc();
    desc.position = present.position;
    if (!desc.up) desc.up = present.up;
    if (!desc.facing) desc.facing = present.facing;
    desc.userData = tagOf(entity);
    return world_->character(built).update(desc);
  }

  template <class Desc>
  Result<> build(entt::entity entity, Desc desc) {
    constexpr bool kCharacter = std::is_same_v<Desc, CharacterDesc>;
    const std::optional<Pose> own = poseOf(entity);
    if (own) {
      const Pose start = space_.toWorld(*own);
      desc.position = start.position;
      if constexpr (!kCharacter) desc.rotation = start.rotation;
    }
    desc.userData = tagOf(entity);
    const auto added = add(desc);
    if (!added) return added.error();
    Link& link = links_.add(entity, added->id());
    link.synced = own.value_or(Pose{});
    link.character = kCharacter;
    vehicles_.queueOn(entity);
    joints_.queueWaitingFor(entity);
    return {};
  }

  auto add(const BodyDesc& desc) { return world_->addBody(desc); }
  auto add(const CharacterDesc& desc) { return world_->addCharacter(desc); }

  Result<> pushTransform(entt::entity entity) {
    Link* link = links_.find(entity);
    if (link == nullptr || !std::exchange(link->poseDirty, false)) return {};
    const RigidBody body = bodyOf(entity);
    const std::optional<Pose> own = poseOf(entity);
    if (!body.valid() || !own) return {};
    link->synced = *own;
    const Pose pose = space_.toWorld(*own);
    if (link->character) return world_->character(body).teleport(pose.position);
    if (body.type() == BodyType::KinematicPosition) return body.setKinematicTarget(pose);
    return body.teleport(pose.position, pose.rotation);
  }

  // A restore does not say which bodies are about to be removed for falling, so any may be.
  void restorePose(entt::entity entity) {
    const RigidBody body = bodyOf(entity);
    if (!body.valid()) return;
    Link& link = *links_.find(entity);
    link.poseDirty = false;
    writeWorldPose(entity, link, body.pose());
    if (world_->options().destroyBelowHeight) falling_.add(entity);
  }

  void writeComponent(entt::entity entity, RigidBody body) {
    quietly(muted_, entity, [&] {
      if (const keel::Character character = world_->character(body); character.valid()) {
        registry_->remove<Body>(entity);
        registry_->emplace_or_replace<Character>(entity, character.desc());
      } else {
        registry_->remove<Character>(entity);
        registry_->emplace_or_replace<Body>(entity, body.desc());
      }
      if constexpr (std::is_default_constructible_v<Transform>) {
        if (transforms_.contains(entity)) return;
        Transform transform{};
        Traits::write(transform, space_.frame());
        registry_->emplace<Transform>(entity, std::move(transform));
      }
    });
  }

  template <class Component>
  void shiftAll(Vec3 shift) {
    for (auto [entity, component] : registry_->view<Component>().each()) {
      std::optional<Pose> pose = poseOf(entity);
      if (!pose) {
        component.desc.position -= shift;
        continue;
      }
      pose->position -= space_.directionToHost(shift);
      write(entity, links_.find(entity), *pose);
    }
  }

  RegistryRef registry_;
  keel::detail::WorldRef world_;
  JointSync& joints_;
  VehicleSync& vehicles_;
  entt::registry::storage_for_type<Transform>& transforms_;
  keel::detail::HostSpace space_;
  Links<Link> links_;
  EntityQueue dirtyPoses_, falling_;
  entt::entity muted_{entt::null};
  Connections connections_;
};

}  // namespace keel::ecs::detail
