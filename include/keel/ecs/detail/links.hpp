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
#include "keel/ecs/detail/registry_ref.hpp"
#include "keel/world.hpp"

namespace keel::ecs::detail {

inline RigidBody handleOf(PhysicsWorld& world, BodyId id) { return world.body(id); }
inline keel::Joint handleOf(PhysicsWorld& world, JointId id) { return world.joint(id); }
inline entt::entity taggedEntity(RigidBody body) { return entityOf(body.userData()); }
inline entt::entity taggedEntity(keel::Joint joint) { return entityOf(joint.desc().userData); }

template <class T>
void sortUnique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// A queue that is processed in ascending entity order, so that ids do not depend on the order of
/// the game's calls. Entities added during processing wait for the next `take`.
class EntityQueue {
 public:
  void add(entt::entity entity) { waiting_.push_back(entity); }

  /// Empties the queue and returns its entities, sorted and unique. The span is valid until the
  /// next call.
  std::span<const entt::entity> take() {
    taken_.clear();
    taken_.swap(waiting_);
    sortUnique(taken_);
    return taken_;
  }

 private:
  std::vector<entt::entity> waiting_, taken_;
};

/// A two-way map between entities and the ids of one kind. `Link` has an `id`, and whatever else
/// its owner keeps. The object's user data names its entity too, and that is what a snapshot saves.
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

  /// Returns the entity's object, or a handle that is not `valid()` if there is none.
  auto objectOf(entt::entity entity) const {
    const auto found = byEntity_.find(entity);
    const auto object = handleOf(*world_, found != byEntity_.end() ? found->second.id : Id{});
    return object.valid() && taggedEntity(object) == entity ? object : handleOf(*world_, Id{});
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
    retagRecreated();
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
      const auto object = handleOf(*world_, id);
      const entt::entity entity = object.valid() ? taggedEntity(object) : entt::null;
      if (entity == entt::null) continue;
      if (entities == Entities::RolledBack || (registry_->valid(entity) && !find(entity))) {
        add(entity, id);
        kept.emplace_back(entity, id);
      } else {
        orphans.emplace_back(entity, id);
      }
    }

    // Lost entities go first, since destroying them frees the identifiers that the orphans had.
    for (const entt::entity entity : unlinked) {
      if (find(entity) == nullptr) lose(entity);
    }
    for (const auto& [tagged, id] : orphans) kept.emplace_back(recreate(tagged, id), id);
    forgetChangesOf(kept);
    for (const auto& [entity, id] : kept) keep(entity, id);
  }

  /// Entities whose components were added, patched or removed since the last sync.
  EntityQueue changed;

 private:
  entt::entity recreate(entt::entity tagged, Id id) {
    const entt::entity entity = registry_->create(tagged);
    add(entity, id);
    if (entity != tagged) {
      retagged_.push_back(entity);
      retag(entity, id);
    }
    return entity;
  }

  void retag(entt::entity entity, Id id) {
    auto desc = handleOf(*world_, id).desc();
    desc.userData = tagOf(entity);
    handleOf(*world_, id).update(desc);
  }

  // Rewrites the user data of recreated entities' objects, since an older snapshot brings back the
  // old identifier.
  void retagRecreated() {
    std::erase_if(retagged_, [this](entt::entity entity) { return find(entity) == nullptr; });
    for (const entt::entity entity : retagged_) {
      if (const Id id = find(entity)->id; handleOf(*world_, id).valid()) retag(entity, id);
    }
  }

  void forgetChangesOf(std::vector<std::pair<entt::entity, Id>>& kept) {
    std::sort(kept.begin(), kept.end());
    for (const entt::entity entity : changed.take()) {
      const auto next = std::lower_bound(kept.begin(), kept.end(), std::pair{entity, Id{}});
      if (next == kept.end() || next->first != entity) changed.add(entity);
    }
  }

  RegistryRef registry_;
  keel::detail::WorldRef world_;
  entt::dense_map<entt::entity, Link> byEntity_;
  entt::dense_map<Id, entt::entity> byId_;
  std::vector<entt::entity> retagged_;  // Entities that were recreated under another identifier.
};

/// Runs `write` with `muted` set to the entity, so that the binding ignores the signal from its own
/// edit.
template <class F>
void quietly(entt::entity& muted, entt::entity entity, F&& write) {
  struct Unmute {
    ~Unmute() { slot = entt::null; }
    entt::entity& slot;
  } const unmute{muted = entity};
  write();
}

}  // namespace keel::ecs::detail
