// What colliders do in a restore, and when their body changes. A solver gets and loses colliders
// with their body, so their own part is to keep the sensor tree and the materials' users in step.
#include "kinds/colliders/kind.hpp"

#include "contacts/phases.hpp"
#include "core/table_changes.hpp"
#include "kinds/colliders/colliders.hpp"

namespace keel::detail {
namespace {

void indexCollider(World& world, const ColliderRecord& collider) {
  indexSensor(world, collider);
  world.materialUsers.assign(collider.id, collider.desc().material);
}

}  // namespace

void Colliders::listChanges(const State& from, const State& to, Changes& changes) {
  findOnlyIn(from.colliders, to.colliders, changes.discardedColliders);
  findOnlyIn(to.colliders, from.colliders, changes.revivedColliders);
  changes.addSources(changes.revivedColliders, changes.discardedColliders);
}

void Colliders::planRestore(const State& from, const State& to, RestorePlan& plan) {
  plan.colliders.assign(from.edited.begin(), from.edited.end());  // not yet in the sensor tree
  const auto isSame = [](const Record& a, const Record& b) {
    return a.body == b.body && (a.spec == b.spec || sameBits(a.desc(), b.desc()));
  };
  forEachChanged(from.colliders, to.colliders, isSame, [&plan](const Record& collider) {
    plan.colliders.push_back(collider.id);
    plan.bodies.push_back(collider.body);
  });
}

void Colliders::withdraw(World& world, const State& to, RestorePlan& plan) {
  plan.addAttached(world.state, to, &BodyRecord::colliders, plan.colliders);
  for (const ColliderId id : plan.colliders) {
    world.sensors.remove(id);
    world.materialUsers.assign(id, {});
  }
}

void Colliders::submit(World& world, Checker& /*check*/, const RestorePlan& plan) {
  const State& state = world.state;
  for (const ColliderId id : plan.colliders) {
    if (const ColliderRecord* collider = state.colliders.find(id)) indexCollider(world, *collider);
  }
  if (world.sensors.empty()) return;
  for (const BodyId id : plan.placed) {
    const ActiveBody* entry = state.active.find(id);
    if (entry != nullptr && !entry->hasSensor) continue;
    for (const ColliderId collider : state.bodies[id].colliders)
      indexSensor(world, state.colliders[collider]);
  }
}

void Colliders::shrinkToFit(World& world) {
  world.sensors = {};
  world.materialUsers = {};
  world.state.colliders.forEach([&world](const Record& each) { indexCollider(world, each); });
  world.state.contacts.shrinkToFit();
  world.state.triggers.shrinkToFit();
}

void Colliders::bodyChanged(World& world, Checker& /*check*/, BodyId body, BodyChange change) {
  if (change != BodyChange::Erasing && change != BodyChange::Shifted) return;
  for (const ColliderId id : world.state.bodies[body].colliders) {
    if (change == BodyChange::Erasing) {
      eraseCollider(world, id);
    } else {
      indexSensor(world, world.state.colliders[id]);
    }
  }
}

}  // namespace keel::detail
