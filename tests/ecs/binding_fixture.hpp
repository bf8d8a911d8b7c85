// A world that is bound to a registry, with a game's own transform type.
#pragma once

#include "keel/ecs/binding.hpp"

#include "conformance/fixture.hpp"

namespace keel::conformance {

struct Place {
  Vec3 at{};
  Quat facing{};
  float size{1};
};

}  // namespace keel::conformance

template <>
struct keel::ecs::TransformTraits<keel::conformance::Place> {
  using Place = conformance::Place;

  static Pose read(const Place& place) { return {place.at, place.facing}; }
  static void write(Place& place, const Pose& pose) {
    place.at = pose.position;
    place.facing = pose.rotation;
  }
};

namespace keel::conformance {

using ecs::Entities;
using entt::entity;

inline constexpr entity kNone = entt::null;

class BindingTest : public WorldTest {
 protected:
  // The registry at one moment, as a rollback game would keep it.
  struct Saved {
    struct Entry {
      entity id{};
      std::optional<Place> place{};
      std::optional<ecs::Body> body{};
      std::optional<ecs::Joint> joint{};
      std::optional<ecs::Vehicle> vehicle{};
    };

    Snapshot snapshot{};
    std::uint64_t hash{};
    std::vector<Entry> entries{};
  };

  void SetUp() override { reopen({}); }

  void TearDown() override {
    binding.reset();
    WorldTest::TearDown();
  }

  void reopen(const WorldOptions& options) {
    binding.reset();
    open(options);
    binding.emplace(registry, *world);
  }

  entity spawn(const BodyDesc& desc) {
    const entity made = registry.create();
    registry.emplace<Place>(made, desc.position);
    registry.emplace<ecs::Body>(made, desc).desc.position = {};
    return made;
  }

  entity tie(entity a, entity b, const JointDesc& desc = {}) {
    const entity made = registry.create();
    registry.emplace<ecs::Joint>(made, a, b, desc);
    return made;
  }

  void tick(int count = 1) {
    for (; count > 0; --count) binding->step(kDt);
  }

  Vec3 at(entity of) const { return registry.get<Place>(of).at; }

  void move(entity what, Vec3 to) {
    registry.patch<Place>(what, [to](Place& place) { place.at = to; });
  }

  void edit(entity what, const BodyDesc& desc) { registry.replace<ecs::Body>(what, desc); }

  template <class Component>
  std::optional<Component> copyOf(entity of) const {
    const Component* found = registry.try_get<Component>(of);
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }

  Saved save() {
    binding->sync();
    Saved saved{*world->createSnapshot(), world->stateHash()};
    for (const entity id : registry.view<entity>()) {
      saved.entries.push_back({id, copyOf<Place>(id), copyOf<ecs::Body>(id), copyOf<ecs::Joint>(id),
                               copyOf<ecs::Vehicle>(id)});
    }
    return saved;
  }

  void rollBackRegistry(const Saved& saved) {
    registry.clear();
    for (const Saved::Entry& entry : saved.entries) {
      EXPECT_EQ(registry.create(entry.id), entry.id);
      if (entry.joint) registry.emplace<ecs::Joint>(entry.id, *entry.joint);
      if (entry.vehicle) registry.emplace<ecs::Vehicle>(entry.id, *entry.vehicle);
      if (entry.body) registry.emplace<ecs::Body>(entry.id, *entry.body);
      if (entry.place) registry.emplace<Place>(entry.id, *entry.place);
    }
  }

  RestoreReport restoreWorld(const Saved& saved) {
    const bool exact = missing(Feature::ExactRestore).empty();
    return *world->restoreSnapshot(saved.snapshot, {exact ? Restore::Exact : Restore::Portable});
  }

  // Either way, the binding must then find nothing to change in the world.
  void restore(const Saved& saved, Entities entities) {
    const RestoreReport report = restoreWorld(saved);
    if (entities == Entities::RolledBack) rollBackRegistry(saved);
    binding->followRestore(report, entities);
    binding->sync();
    EXPECT_EQ(world->stateHash(), saved.hash);
  }

  entt::registry registry;
  std::optional<ecs::Binding<Place>> binding;
};

}  // namespace keel::conformance
