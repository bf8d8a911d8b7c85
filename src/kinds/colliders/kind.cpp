// What colliders do in a restore, and when their body changes. A solver gets and loses colliders
// with their body, so their own part is to keep the sensor tree and the materials' users in step. A
// tile map alone is edited in place, since it may be a whole level.
#include "kinds/colliders/kind.hpp"

#include "contacts/phases.hpp"
#include "core/solver_link.hpp"
#include "core/table_changes.hpp"
#include "kinds/colliders/colliders.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

void indexCollider(World& world, const ColliderRecord& collider) {
  indexSensor(world, collider);
  world.materialUsers.assign(collider);
}

bool differOnlyInTiles(const ColliderRecord& a, const ColliderRecord& b) {
  const auto* first = a.desc().shape.as<TileMap>();
  const auto* second = b.desc().shape.as<TileMap>();
  if (first == nullptr || second == nullptr || !shareALayout(*first, *second)) return false;
  ColliderDesc retiled = a.desc();
  retiled.shape = b.desc().shape;
  return sameBits(retiled, b.desc());
}

void retile(World& world, Checker& check, const ColliderRecord& collider) {
  const SolverCollider now = toSolver(world, collider);
  const Result<> changed =
      world.adapter->changeColliders({collider.body, {&collider.id, 1}, {&now, 1}, {}, true});
  if (!changed) failSolver(world, changed.error(), check);
}

}  // namespace

void Colliders::listChanges(const State& from, const State& to, Changes& changes) {
  findOnlyIn(from.colliders, to.colliders, changes.discardedColliders);
  findOnlyIn(to.colliders, from.colliders, changes.revivedColliders);
  changes.addSources(changes.revivedColliders, changes.discardedColliders);
}

void Colliders::planRestore(const State& from, const State& to, RestorePlan& plan) {
  plan.colliders.assign(from.edited.begin(), from.edited.end());  // not yet in the sensor tree
  plan.retiled.clear();
  const auto isSame = [&plan](const Record& a, const Record& b) {
    if (a.body != b.body) return false;
    if (a.spec == b.spec || sameBits(a.desc(), b.desc())) return true;
    if (!differOnlyInTiles(a, b)) return false;
    plan.retiled.push_back(a.id);
    return true;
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
    world.materialUsers.remove(id);
  }
}

void Colliders::submit(World& world, Checker& check, const RestorePlan& plan) {
  const State& state = world.state;
  for (const ColliderId id : plan.retiled) {
    const BodyRecord& body = state.bodies[state.colliders[id].body];
    if (!world.failure && body.settings->enabled &&
        !std::ranges::binary_search(plan.bodies, body.id))
      retile(world, check, state.colliders[id]);
  }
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
