// Keeps the world's joints in sync with the `Joint` components.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "keel/ecs/detail/links.hpp"

namespace keel::ecs::detail {

class JointSync {
 public:
  JointSync(entt::registry& registry, PhysicsWorld& world)
      : registry_(registry), world_(world), links_(registry, world), connections_(registry) {
    connections_.add(registry.on_construct<Joint>().connect<&JointSync::onChange>(*this));
    connections_.add(registry.on_update<Joint>().connect<&JointSync::onChange>(*this));
    connections_.add(registry.on_destroy<Joint>().connect<&JointSync::onRemove>(*this));
    for (const entt::entity entity : registry.view<Joint>()) links_.changed.add(entity);
  }

  keel::Joint jointOf(entt::entity entity) const { return links_.objectOf(entity); }

  /// Queues the joints that were waiting for this entity to get a body.
  void queueWaitingFor(entt::entity body) {
    auto next = waiting_.lower_bound({body, entt::entity{0}});
    for (; next != waiting_.end() && next->first == body; ++next) links_.changed.add(next->second);
  }

  /// Queues the joints of a body that is about to be removed, since they are removed with it.
  void queueJointsOf(RigidBody body) {
    for (const JointId id : body.joints()) links_.changed.add(links_.ownerOf(id));
  }

  /// Builds, edits and removes joints to match their components. `bodyOf(entity)` returns a
  /// `RigidBody`, and `note` is called with each result.
  template <class BodyOf, class Note>
  void sync(BodyOf&& bodyOf, Note&& note) {
    for (const entt::entity entity : links_.changed.take()) {
      if (entity == entt::null) continue;
      stopWaiting(entity);
      Joint* joint = componentOf(entity);
      const RigidBody a = joint != nullptr ? bodyOf(joint->entityA) : RigidBody{};
      const RigidBody b = joint != nullptr ? bodyOf(joint->entityB) : RigidBody{};
      const bool ready = joint != nullptr && !joint->broken &&
                         (a.valid() || joint->entityA == entt::null) &&
                         (b.valid() || joint->entityB == entt::null);
      if (const Link* link = links_.find(entity); link != nullptr && (link->removed || !ready)) {
        world_->removeJoint(jointOf(entity));
        links_.erase(entity);
      }
      if (ready) {
        note(build(entity, *joint, a, b));
      } else if (joint != nullptr && joint->broken) {
        broken_.add(entity);
      } else if (joint != nullptr) {
        const entt::entity missing =
            a.valid() || joint->entityA == entt::null ? joint->entityB : joint->entityA;
        waiting_.emplace(awaited_[entity] = missing, entity);
      }
    }
  }

  /// Runs after a step: discards the joints that broke in the previous step, and marks those that
  /// just broke.
  void publish() {
    for (const entt::entity entity : broken_.take()) {
      const Joint* joint = componentOf(entity);
      if (joint != nullptr && joint->broken) discard(entity);
    }
    for (const JointBreak& event : world_->events<JointBreak>()) {
      const entt::entity entity = entityOf(event.userData);
      if (entity == entt::null || links_.ownerOf(event.joint) != entity) continue;
      const bool removed = links_.find(entity)->removed;
      links_.erase(entity);
      if (removed) continue;
      broken_.add(entity);
      quietly(muted_, entity,
              [&] { registry_->patch<Joint>(entity, [](Joint& joint) { joint.broken = true; }); });
    }
  }

  /// Relinks the joints after a restore. The bodies must be relinked first.
  void followRestore(std::vector<JointId> found, std::span<const JointId> gone, Entities entities) {
    const auto keep = [&](entt::entity entity, JointId id) {
      stopWaiting(entity);
      if (entities == Entities::FollowWorld) {
        writeComponent(entity, world_->joint(id).desc());
      } else if (Joint* joint = componentOf(entity); joint != nullptr && !joint->broken) {
        copyFrames(*joint, world_->joint(id));
      } else {
        links_.changed.add(entity);
      }
    };
    const auto lose = [&](entt::entity entity) {
      if (entities == Entities::FollowWorld && registry_->valid(entity)) discard(entity);
      links_.changed.add(entity);
    };
    links_.restore(std::move(found), gone, entities, keep, lose);
  }

  /// Applies an origin shift to the components' world-space anchors and frames.
  void followOrigin(Vec3 shift) {
    for (auto [entity, joint] : registry_->view<Joint>().each()) {
      JointDesc& desc = joint.desc;
      for (std::optional<Vec3>* anchor : {&desc.anchor, &desc.anchorA, &desc.anchorB}) {
        if (*anchor) **anchor -= shift;
      }
      if (desc.frames && joint.entityB == entt::null) desc.frames->onB.position -= shift;
      if (const auto* rope = desc.kind.as<PulleyJoint>())
        desc.kind =
            PulleyJoint{rope->pulleyA - shift, rope->pulleyB - shift, rope->ratio, rope->length};
    }
  }

 private:
  struct Link {
    JointId id{};
    bool removed{};  // The component was removed, so one that is there now is new.
  };

  void onChange(entt::registry& /*registry*/, entt::entity entity) {
    if (entity != muted_) links_.changed.add(entity);
  }

  void onRemove(entt::registry& /*registry*/, entt::entity entity) {
    if (Link* link = links_.find(entity)) link->removed = true;
    links_.changed.add(entity);
  }

  Joint* componentOf(entt::entity entity) { return registry_->try_get<Joint>(entity); }

  void stopWaiting(entt::entity entity) {
    const auto found = awaited_.find(entity);
    if (found == awaited_.end()) return;
    waiting_.erase({found->second, entity});
    awaited_.erase(found);
  }

  static void copyFrames(Joint& joint, keel::Joint built) {
    const JointDesc placed = built.desc();
    joint.desc.frames = placed.frames;
    if (placed.kind.type() == JointType::Distance || placed.kind.type() == JointType::Pulley)
      joint.desc.kind = placed.kind;  // which has the length that was measured
    joint.desc.anchor = joint.desc.anchorA = joint.desc.anchorB = std::nullopt;
  }

  Result<> build(entt::entity entity, Joint& joint, BodyId a, BodyId b) {
    JointDesc desc = joint.desc;
    desc.bodyA = a;
    desc.bodyB = b;
    desc.userData = tagOf(entity);
    if (const keel::Joint built = jointOf(entity); built.valid()) {
      if (Result<> edited = built.update(desc); !edited) return edited;
    } else {
      const Result<keel::Joint> added = world_->addJoint(desc);
      if (!added) return added.error();
      links_.add(entity, added->id());
    }
    copyFrames(joint, jointOf(entity));
    return {};
  }

  void writeComponent(entt::entity entity, const JointDesc& desc) {
    const auto entityAt = [this](BodyId id) -> entt::entity {
      return id ? taggedEntity(world_->body(id)) : entt::null;
    };
    const Joint joint{entityAt(desc.bodyA), entityAt(desc.bodyB), desc};
    quietly(muted_, entity, [&] { registry_->emplace_or_replace<Joint>(entity, joint); });
  }

  void discard(entt::entity entity) {
    if (registry_->any_of<Body, Character>(entity)) {
      registry_->remove<Joint>(entity);
    } else {
      registry_->destroy(entity);
    }
  }

  RegistryRef registry_;
  keel::detail::WorldRef world_;
  Links<Link> links_;
  EntityQueue broken_;
  entt::entity muted_{entt::null};

  // A joint that lacks a body is parked here, and costs nothing until the body is built.
  std::set<std::pair<entt::entity, entt::entity>> waiting_;  // (body entity, joint entity)
  entt::dense_map<entt::entity, entt::entity> awaited_;      // Joint entity to body entity.

  Connections connections_;
};

}  // namespace keel::ecs::detail
