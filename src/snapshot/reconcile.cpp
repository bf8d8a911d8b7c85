#include "snapshot/reconcile.hpp"

#include <algorithm>

#include "contacts/sensors.hpp"
#include "core/solver_link.hpp"
#include "kinds/joints/joints.hpp"
#include "support/sorted.hpp"
#include "world/record_members.hpp"

namespace keel::detail {
namespace {

template <class T>
bool sameList(const SharedArray<T>& a, const SharedArray<T>& b) {
  return a.begin() == b.begin() || std::ranges::equal(a, b);
}

template <class T>
bool sameShared(const std::shared_ptr<const T>& a, const std::shared_ptr<const T>& b) {
  return a == b || sameBits(*a, *b);
}

// Each of these takes two records with one id.

bool isSame(const MaterialRecord& a, const MaterialRecord& b) { return sameShared(a.desc, b.desc); }

bool isSame(const ColliderRecord& a, const ColliderRecord& b) {
  return a.body == b.body && (a.spec == b.spec || sameBits(a.desc(), b.desc()));
}

bool isSame(const JointRecord& a, const JointRecord& b) {
  return a.nearLimit == b.nearLimit && (a.spec == b.spec || sameBits(a.spec->desc, b.spec->desc));
}

// A pair's other body is enough to have it filtered again, and a static one may be a whole level.
bool isSame(const BodyRecord& a, const BodyRecord& b) {
  if (!sameShared(a.settings, b.settings) || !sameList(a.colliders, b.colliders)) return false;
  return !a.dynamic() || (sameBits(*a.mass, *b.mass) && sameList(a.ignored, b.ignored) &&
                          sameList(a.joints, b.joints));
}

// Calls `visit` with each record, of either table, that the other lacks or has otherwise.
template <class Record, class F>
void forEachChanged(const Table<Record>& from, const Table<Record>& to, F&& visit) {
  from.forEachDifference(to, [&](const Record* a, const Record* b) {
    if (a != nullptr && b != nullptr && a->id == b->id && isSame(*a, *b)) return;
    if (a != nullptr) visit(*a);
    if (b != nullptr) visit(*b);
  });
}

template <class Record, class Key>
void findComingsAndGoings(const Table<Record>& from, const Table<Record>& to,
                          std::vector<Key>& revived, std::vector<Key>& discarded) {
  revived.clear();
  discarded.clear();
  from.forEachDifference(to, [&](const Record* a, const Record* b) {
    if (a != nullptr && b != nullptr && a->id == b->id) return;
    if (a != nullptr) discarded.push_back(a->id);
    if (b != nullptr) revived.push_back(b->id);
  });
  sortUnique(revived);
  sortUnique(discarded);
}

void findMoved(const State& from, const State& to, std::vector<BodyId>& moved) {
  moved.clear();
  const auto compare = [&moved](BodyId id, const Motion& a, const Motion& b) {
    if (!sameBits(a.pose, b.pose) || a.gamePosition != b.gamePosition) moved.push_back(id);
  };
  for (const ActiveBody& entry : to.active) {
    if (const ActiveBody* other = from.active.find(entry.id)) {
      compare(entry.id, other->motion, entry.motion);
    } else if (const BodyRecord* body = from.bodies.find(entry.id)) {
      compare(entry.id, body->rest, entry.motion);
    }
  }

  // A body that is active in only one of the two has records that differ.
  from.bodies.forEachDifference(to.bodies, [&](const BodyRecord* a, const BodyRecord* b) {
    if (a == nullptr || b == nullptr || a->id != b->id || to.active.find(b->id) != nullptr) return;
    compare(b->id, from.motionOf(*a), b->rest);
  });
  sortUnique(moved);
}

void addUsersOfEditedMaterials(const State& from, const State& to, RestorePlan& plan) {
  std::vector<MaterialId> edited;
  forEachChanged(from.materials, to.materials, [&](const MaterialRecord& material) {
    if (from.materials.find(material.id) != nullptr && to.materials.find(material.id) != nullptr) {
      edited.push_back(material.id);
    }
  });
  if (edited.empty()) return;
  sortUnique(edited);
  to.colliders.forEach([&](const ColliderRecord& collider) {
    if (std::ranges::binary_search(edited, collider.desc().material))
      plan.bodies.push_back(collider.body);
  });
}

void planBodies(const State& from, const State& to, RestorePlan& plan) {
  forEachChanged(from.bodies, to.bodies,
                 [&plan](const BodyRecord& body) { plan.bodies.push_back(body.id); });
  forEachChanged(from.colliders, to.colliders, [&plan](const ColliderRecord& collider) {
    plan.colliders.push_back(collider.id);
    plan.bodies.push_back(collider.body);
  });
  addUsersOfEditedMaterials(from, to, plan);

  // The solver has not heard of these, so it does not hold what their records say.
  for (const Command& command : from.commands) {
    const bool unsent = command.tunes();
    if (command.id && unsent) plan.bodies.push_back(command.id);
  }
}

void makePlan(const State& from, const State& to, Rebuild rebuild, RestorePlan& plan) {
  plan.bodies.clear();
  plan.joints.clear();
  plan.colliders.assign(from.edited.begin(), from.edited.end());  // not yet in the sensor tree
  findMoved(from, to, plan.placed);
  planBodies(from, to, plan);
  forEachChanged(from.joints, to.joints,
                 [&plan](const JointRecord& joint) { plan.joints.push_back(joint.id); });
  for (const State* state : {&from, &to}) {
    if (rebuild != Rebuild::Everything) break;
    state->bodies.forEach([&plan](const BodyRecord& body) { plan.bodies.push_back(body.id); });
  }
  sortUnique(plan.bodies);

  for (const State* state : {&from, &to}) {
    for (const BodyId id : plan.bodies) {
      const BodyRecord* body = state->bodies.find(id);
      if (body == nullptr) continue;
      plan.joints.insert(plan.joints.end(), body->joints.begin(), body->joints.end());
      plan.colliders.insert(plan.colliders.end(), body->colliders.begin(), body->colliders.end());
    }
  }
  sortUnique(plan.joints);
  sortUnique(plan.colliders);
}

void destroyPlanned(World& world, const RestorePlan& plan) {
  const State& state = world.state;
  sortUnique(world.lostJoints);
  sortUnique(world.lostBodies);
  for (const JointId id : plan.joints) {
    const JointRecord* joint = state.joints.find(id);
    if (joint != nullptr && isInSolver(state, *joint->spec) &&
        !std::ranges::binary_search(world.lostJoints, id)) {
      world.joints->destroyJoint(id);
    }
  }

  const DraftScope drafts(world.scratch);
  std::vector<BodyId>& removed = world.scratch.bodyIds;
  for (const BodyId id : plan.bodies) {
    const BodyRecord* body = state.bodies.find(id);
    if (body != nullptr && body->settings->enabled &&
        !std::ranges::binary_search(world.lostBodies, id)) {
      removed.push_back(id);
    }
  }
  if (!removed.empty()) world.adapter->destroyBodies(removed);
  world.lostJoints.clear();
  world.lostBodies.clear();
  world.failure.reset();
}

bool createPlanned(World& world, const RestorePlan& plan, Checker& check) {
  if (!submitBodies(world, plan.bodies, check)) {
    world.lostJoints = plan.joints;
    return false;
  }
  for (const JointId id : plan.joints) {
    if (world.state.joints.find(id) != nullptr) submitJoint(world, id, check);
  }
  return !world.failure;
}

void placeStaticBodies(World& world, const RestorePlan& plan) {
  const State& state = world.state;
  for (const BodyId id : plan.placed) {
    const ActiveBody* entry = state.active.find(id);
    if (entry != nullptr && entry->type != BodyType::Static) continue;
    const BodyRecord& body = state.bodies[id];
    if (body.settings->type == BodyType::Static && body.settings->enabled &&
        !std::ranges::binary_search(plan.bodies, id)) {
      world.bodyAccess->setPose(id, state.motionOf(body).frame());
    }
  }
}

void reindexSensors(World& world, const RestorePlan& plan) {
  const State& state = world.state;
  for (const ColliderId id : plan.colliders) world.sensors.remove(id);
  for (const ColliderId id : plan.colliders) {
    if (const ColliderRecord* collider = state.colliders.find(id)) indexSensor(world, *collider);
  }
  if (world.sensors.empty()) return;
  for (const BodyId id : plan.placed) {
    const ActiveBody* entry = state.active.find(id);
    if (entry != nullptr && !entry->hasSensor) continue;
    for (const ColliderId collider : state.bodies[id].colliders)
      indexSensor(world, state.colliders[collider]);
  }
}

}  // namespace

void findChanges(const State& from, const State& target, Changes& changes) {
  findComingsAndGoings(from.bodies, target.bodies, changes.revived, changes.discarded);
  findComingsAndGoings(from.joints, target.joints, changes.revivedJoints, changes.discardedJoints);
}

bool forgetHowItWasBuilt(World& world, Checker& check) {
  if (world.solverState != nullptr || world.state.stepCount > 0 || world.onlyAdded) return true;
  const State built = world.state;
  return reconcile(world, built, Rebuild::Everything, check);
}

bool reconcile(World& world, const State& target, Rebuild rebuild, Checker& check) {
  if (world.failure) rebuild = Rebuild::Everything;
  RestorePlan& plan = world.scratch.restorePlan;
  makePlan(world.state, target, rebuild, plan);
  destroyPlanned(world, plan);

  // What a solver does can depend on the order in which it last freed things.
  Vec3 gravity = world.state.gravity;
  if (rebuild == Rebuild::Everything) {
    gravity = world.settings.gravity;
    world.adapter->setGravity(gravity);
    if (world.solverState != nullptr) {
      world.solverState->restoreState(world.blankSolverState);
    } else {
      world.adapter->forgetHistory();
    }
  }
  if (!sameBits(gravity, target.gravity)) world.adapter->setGravity(target.gravity);

  world.state = target;
  world.onlyAdded = false;
  world.options.gravity = target.gameGravity;
  reindexSensors(world, plan);
  if (!createPlanned(world, plan, check)) return false;
  placeStaticBodies(world, plan);
  return true;
}

}  // namespace keel::detail
