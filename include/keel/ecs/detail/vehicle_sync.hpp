// Keeps the world's vehicles in sync with the `Vehicle` components. A vehicle is known by its
// chassis, so it needs no link of its own.
#pragma once

#include <algorithm>
#include <vector>

#include "keel/ecs/detail/links.hpp"

namespace keel::ecs::detail {

class VehicleSync {
 public:
  VehicleSync(entt::registry& registry, PhysicsWorld& world)
      : registry_(registry), world_(world), connections_(registry) {
    connections_.add(registry.on_construct<Vehicle>().connect<&VehicleSync::onChange>(*this));
    connections_.add(registry.on_update<Vehicle>().connect<&VehicleSync::onChange>(*this));
    connections_.add(registry.on_destroy<Vehicle>().connect<&VehicleSync::onRemove>(*this));
  }

  /// Queues the vehicle of an entity whose body has just been built.
  void queueOn(entt::entity entity) {
    if (registry_->all_of<Vehicle>(entity)) changed_.add(entity);
  }

  /// Builds, edits and removes vehicles to match their components. `bodyOf(entity)` returns a
  /// `RigidBody`, and `note` is called with each result.
  template <class BodyOf, class Note>
  void sync(BodyOf&& bodyOf, Note&& note) {
    for (const entt::entity entity : removed_.take()) world_->removeVehicle(bodyOf(entity));
    for (const entt::entity entity : changed_.take()) {
      const Vehicle* vehicle = registry_->try_get<Vehicle>(entity);
      const RigidBody chassis = bodyOf(entity);
      if (vehicle != nullptr && chassis.valid()) note(build(vehicle->desc, chassis));
    }
  }

  /// Matches the components to the world after a restore. The bodies must be relinked first.
  template <class BodyOf>
  void followRestore(BodyOf&& bodyOf, Entities entities) {
    const std::span<const entt::entity> taken = changed_.take();
    const std::vector<entt::entity> unsynced(taken.begin(), taken.end());
    removed_.take();
    std::vector<entt::entity> discarded;
    for (const entt::entity entity : registry_->view<Vehicle>()) {
      const RigidBody chassis = bodyOf(entity);
      if (!chassis.valid() || world_->vehicle(chassis).valid()) continue;
      const bool wasBuilt = !std::binary_search(unsynced.begin(), unsynced.end(), entity);
      wasBuilt&& entities == Entities::FollowWorld ? discarded.push_back(entity)
                                                   : changed_.add(entity);
    }
    for (const entt::entity entity : discarded)
      quietly(muted_, entity, [&] { registry_->remove<Vehicle>(entity); });

    for (const BodyId id : world_->vehicles()) {
      const entt::entity entity = taggedEntity(world_->body(id));
      if (entity == entt::null || !registry_->valid(entity) || bodyOf(entity).id() != id) continue;
      if (entities == Entities::FollowWorld) {
        quietly(muted_, entity, [&] {
          registry_->emplace_or_replace<Vehicle>(entity, world_->vehicle(id).desc());
        });
      } else if (!registry_->all_of<Vehicle>(entity)) {
        removed_.add(entity);
      }
    }
  }

 private:
  void onChange(entt::registry& /*registry*/, entt::entity entity) {
    if (entity != muted_) changed_.add(entity);
  }

  void onRemove(entt::registry& /*registry*/, entt::entity entity) {
    if (entity != muted_) removed_.add(entity);
  }

  Result<> build(VehicleDesc desc, BodyId chassis) {
    desc.chassis = chassis;
    if (const keel::Vehicle built = world_->vehicle(chassis); built.valid())
      return built.update(desc);
    const Result<keel::Vehicle> added = world_->addVehicle(desc);
    return added ? Result<>() : added.error();
  }

  RegistryRef registry_;
  keel::detail::WorldRef world_;
  EntityQueue changed_, removed_;
  entt::entity muted_{entt::null};
  Connections connections_;
};

}  // namespace keel::ecs::detail
