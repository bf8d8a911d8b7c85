// Which entity has which object, and how that is found again after a restore. Nothing in
// keel::ecs::detail is part of the API.
#pragma once

#include <algorithm>
#include <entt/container/dense_map.hpp>
#include <entt/entity/registry.hpp>
#include <span>
#include <utility>
#include <vector>

#include "keel/ecs/components.hpp"
#include "keel/world.hpp"

namespace keel::ecs::detail {

inline RigidBody handleOf(PhysicsWorld& world, BodyId id) { return world.body(id); }
inline keel::Joint handleOf(PhysicsWorld& world, JointId id) { return world.joint(id); }
inline entt::entity namedBy(RigidBody body) { return entityOf(body.userData()); }
inline entt::entity namedBy(keel::Joint joint) { return entityOf(joint.desc().userData); }

template <class T>
void sortUnique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// A list that is worked off in ascending order, so that ids do not depend on the order of the
/// game's calls. What is added meanwhile waits for the next time.
class EntityQueue {
 public:
  void add(entt::entity entity) { waiting_.push_back(entity); }

  /// Valid until the next call.
  std::span<const entt::entity> take() {
    taken_.clear();
    taken_.swap(waiting_);
    sortUnique(taken_);
    return taken_;
  }

 private:
  std::vector<entt::entity> waiting_, taken_;
};

/// Both ways between entities and the ids of one kind. `Link` has an `id`, and whatever else its
/// owner keeps. The object's user data names its entity too, and that is what a snapshot saves.
template <class Link>
class Links {
 public:
  using Id = decltype(Link::id);

  Links(entt::registry& registry, PhysicsWorld& world) : registry_(registry), world_(world) {}

  Link* find(entt::entity entity) {
    const auto found = byEntity_.find(entity);
    return found != byEntity_.end() ? &found->second : nullptr;
  }

  entt::entity ownerOf(Id id) const {
    const auto found = byId_.find(id);
    return found != byId_.end() ? found->second : entt::null;
  }

  /// Not `valid()` unless the entity's object exists.
  auto objectOf(entt::entity entity) const {
    const auto found = byEntity_.find(entity);
    const auto object = handleOf(world_, found != byEntity_.end() ? found->second.id : Id{});
    return object.valid() && namedBy(object) == entity ? object : handleOf(world_, Id{});
  }

  Link& add(entt::entity entity, Id id) {
    erase(entity);
    erase(ownerOf(id));
    byId_[id] = entity;
    return byEntity_[entity] = Link{.id = id};
  }

  void erase(entt::entity entity) {
    if (const Link* link = find(entity)) byId_.erase(link->id);
    byEntity_.erase(entity);
  }

  /// Links the restored world's objects to their entities. `found` may have come back, `gone` are
  /// discarded, and whatever the entities in `changed` were linked to is looked at again.
  ///
  /// Calls `keep(entity, id)` for each link that it makes, and `lose(entity)` for each entity whose
  /// object is gone. Entities that never had one stay in `changed`.
  template <class Keep, class Lose>
  void restore(std::vector<Id> found, std::span<const Id> gone, Entities entities, Keep&& keep,
               Lose&& lose) {
    renameAgain();
    for (const Id id : gone) changed.add(ownerOf(id));
    for (const Id id : found) changed.add(ownerOf(id));
    std::vector<entt::entity> unlinked;
    for (const entt::entity entity : changed.take()) {
      if (const Link* link = find(entity)) {
        found.push_back(link->id);
        unlinked.push_back(entity);
        erase(entity);
      } else if (entity != entt::null) {
        changed.add(entity);
      }
    }

    sortUnique(found);
    std::vector<std::pair<entt::entity, Id>> kept, orphans;
    for (const Id id : found) {
      const auto object = handleOf(world_, id);
      const entt::entity entity = object.valid() ? namedBy(object) : entt::null;
      if (entity == entt::null) continue;
      if (entities == Entities::RolledBack || (registry_.valid(entity) && !find(entity))) {
        add(entity, id);
        kept.emplace_back(entity, id);
      } else {
        orphans.emplace_back(entity, id);
      }
    }

    // Losses go first, since they free the identifiers that the orphans had.
    for (const entt::entity entity : unlinked) {
      if (find(entity) == nullptr) lose(entity);
    }
    for (const auto& [named, id] : orphans) kept.emplace_back(recreate(named, id), id);
    forgetChangesOf(kept);
    for (const auto& [entity, id] : kept) keep(entity, id);
  }

  EntityQueue changed;  ///< Their components were added, patched or removed since the last sync.

 private:
  entt::entity recreate(entt::entity named, Id id) {
    const entt::entity entity = registry_.create(named);
    add(entity, id);
    if (entity != named) {
      renamed_.push_back(entity);
      rename(entity, id);
    }
    return entity;
  }

  void rename(entt::entity entity, Id id) {
    auto desc = handleOf(world_, id).desc();
    desc.userData = tagOf(entity);
    handleOf(world_, id).update(desc);
  }

  // An older snapshot brings back the name that the object had before.
  void renameAgain() {
    std::erase_if(renamed_, [this](entt::entity entity) { return find(entity) == nullptr; });
    for (const entt::entity entity : renamed_) {
      if (const Id id = find(entity)->id; handleOf(world_, id).valid()) rename(entity, id);
    }
  }

  void forgetChangesOf(std::vector<std::pair<entt::entity, Id>>& kept) {
    std::sort(kept.begin(), kept.end());
    for (const entt::entity entity : changed.take()) {
      const auto next = std::lower_bound(kept.begin(), kept.end(), std::pair{entity, Id{}});
      if (next == kept.end() || next->first != entity) changed.add(entity);
    }
  }

  entt::registry& registry_;
  PhysicsWorld& world_;
  entt::dense_map<entt::entity, Link> byEntity_;
  entt::dense_map<Id, entt::entity> byId_;
  std::vector<entt::entity> renamed_;  // made again under another identifier
};

/// Runs `write` with `muted` set to the entity, so that the binding does not hear its own edit.
template <class F>
void quietly(entt::entity& muted, entt::entity entity, F&& write) {
  struct Unmute {
    ~Unmute() { slot = entt::null; }
    entt::entity& slot;
  } const unmute{muted = entity};
  write();
}

}  // namespace keel::ecs::detail
