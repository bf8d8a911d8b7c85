// Keeps the world's joints in step with the `Joint` components.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "keel/ecs/detail/links.hpp"

namespace keel::ecs::detail {

class JointSync {
 public:
  JointSync(entt::registry& registry, PhysicsWorld& world)
      : registry_(registry), world_(world), links_(registry, world) {
    connections_[0] = registry.on_construct<Joint>().connect<&JointSync::onChange>(*this);
    connections_[1] = registry.on_update<Joint>().connect<&JointSync::onChange>(*this);
    connections_[2] = registry.on_destroy<Joint>().connect<&JointSync::onRemove>(*this);
    for (const entt::entity entity : registry.view<Joint>()) links_.changed.add(entity);
  }

  keel::Joint jointOf(entt::entity entity) const { return links_.objectOf(entity); }

  /// The entity has a body now.
  void wake(entt::entity body) {
    auto next = waiting_.lower_bound({body, entt::entity{0}});
    for (; next != waiting_.end() && next->first == body; ++next) links_.changed.add(next->second);
  }

  /// The body is about to go, and its joints with it.
  void loosen(RigidBody body) {
    for (const JointId id : body.joints()) links_.changed.add(links_.ownerOf(id));
  }

  /// `bodyOf(entity)` gives a `RigidBody`. `note` gets each outcome.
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
        world_.removeJoint(jointOf(entity));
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

  /// After a step: ends the joints that broke in the one before, and marks those that just did.
  void publish() {
    for (const entt::entity entity : broken_.take()) {
      const Joint* joint = componentOf(entity);
      if (joint != nullptr && joint->broken) discard(entity);
    }
    for (const JointBreak& event : world_.events<JointBreak>()) {
      const entt::entity entity = entityOf(event.userData);
      if (entity == entt::null || links_.ownerOf(event.joint) != entity) continue;
      const bool removed = links_.find(entity)->removed;
      links_.erase(entity);
      if (removed) continue;
      broken_.add(entity);
      quietly(muted_, entity,
              [&] { registry_.patch<Joint>(entity, [](Joint& joint) { joint.broken = true; }); });
    }
  }

  /// Once the bodies are linked again.
  void followRestore(std::vector<JointId> found, std::span<const JointId> gone, Entities entities) {
    const auto keep = [&](entt::entity entity, JointId id) {
      stopWaiting(entity);
      if (entities == Entities::FollowWorld) {
        describe(entity, world_.joint(id).desc());
      } else if (Joint* joint = componentOf(entity); joint != nullptr && !joint->broken) {
        takeFrames(*joint, world_.joint(id));
      } else {
        links_.changed.add(entity);
      }
    };
    const auto lose = [&](entt::entity entity) {
      if (entities == Entities::FollowWorld && registry_.valid(entity)) discard(entity);
      links_.changed.add(entity);
    };
    links_.restore(std::move(found), gone, entities, keep, lose);
  }

  /// Shifts what the components say about places in the world.
  void followOrigin(Vec3 shift) {
    for (auto [entity, joint] : registry_.view<Joint>().each()) {
      JointDesc& desc = joint.desc;
      for (std::optional<Vec3>* anchor : {&desc.anchor, &desc.anchorA, &desc.anchorB}) {
        if (*anchor) **anchor -= shift;
      }
      if (desc.frames && joint.entityB == entt::null) desc.frames->onB.position -= shift;
    }
  }

 private:
  struct Link {
    JointId id{};
    bool removed{};  // so a component that is there now is a new one
  };

  void onChange(entt::registry& /*registry*/, entt::entity entity) {
    if (entity != muted_) links_.changed.add(entity);
  }

  void onRemove(entt::registry& /*registry*/, entt::entity entity) {
    if (Link* link = links_.find(entity)) link->removed = true;
    links_.changed.add(entity);
  }

  Joint* componentOf(entt::entity entity) { return registry_.try_get<Joint>(entity); }

  void stopWaiting(entt::entity entity) {
    const auto found = awaited_.find(entity);
    if (found == awaited_.end()) return;
    waiting_.erase({found->second, entity});
    awaited_.erase(found);
  }

  static void takeFrames(Joint& joint, keel::Joint built) {
    joint.desc.frames = built.desc().frames;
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
      const Result<keel::Joint> added = world_.addJoint(desc);
      if (!added) return added.error();
      links_.add(entity, added->id());
    }
    takeFrames(joint, jointOf(entity));
    return {};
  }

  void describe(entt::entity entity, const JointDesc& desc) {
    const auto entityAt = [this](BodyId id) -> entt::entity {
      return id ? namedBy(world_.body(id)) : entt::null;
    };
    const Joint joint{entityAt(desc.bodyA), entityAt(desc.bodyB), desc};
    quietly(muted_, entity, [&] { registry_.emplace_or_replace<Joint>(entity, joint); });
  }

  void discard(entt::entity entity) {
    if (registry_.any_of<Body, Character>(entity)) {
      registry_.remove<Joint>(entity);
    } else {
      registry_.destroy(entity);
    }
  }

  entt::registry& registry_;
  PhysicsWorld& world_;
  Links<Link> links_;
  EntityQueue broken_;
  entt::entity muted_{entt::null};

  // Joints that lack a body cost nothing until it comes.
  std::set<std::pair<entt::entity, entt::entity>> waiting_;  // the body's entity, and the joint's
  entt::dense_map<entt::entity, entt::entity> awaited_;      // the other way round

  entt::scoped_connection connections_[3];
};

}  // namespace keel::ecs::detail
