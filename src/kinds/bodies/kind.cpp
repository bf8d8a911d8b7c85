// What bodies do in a restore, in a shift of the origin, and when their world is disposed.
#include "kinds/bodies/kind.hpp"

#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "core/table_changes.hpp"

namespace keel::detail {
namespace {

template <class T>
bool sameList(const SharedArray<T>& a, const SharedArray<T>& b) {
  return a.begin() == b.begin() || std::ranges::equal(a, b);
}

// Only a dynamic body is rebuilt for a change of its ignored bodies or joints. Rebuilding one side
// of a pair is enough to have it filtered again, and a static body may be a whole level.
bool isSameToSolver(const BodyRecord& a, const BodyRecord& b) {
  if (!sameBits(a.settings, b.settings) || !sameList(a.colliders, b.colliders)) return false;
  return !a.dynamic() || (sameBits(*a.mass, *b.mass) && sameList(a.ignored, b.ignored) &&
                          sameList(a.joints, b.joints));
}

// Calls `compare(id, before, after)` for at least each body of both states whose motion differs.
template <class F>
void forEachMotion(const State& from, const State& to, F&& compare) {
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
}

}  // namespace

void Bodies::listChanges(const State& from, const State& to, Changes& changes) {
  findOnlyIn(to.bodies, from.bodies, changes.revived);
  findOnlyIn(from.bodies, to.bodies, changes.discarded);
  changes.addSources(changes.revived, changes.discarded);
}

void Bodies::planRestore(const State& from, const State& to, RestorePlan& plan) {
  const auto add = [&plan](const BodyRecord& body) { plan.bodies.push_back(body.id); };
  plan.placed.clear();
  forEachMotion(from, to, [&](BodyId id, const Motion& a, const Motion& b) {
    const bool isElsewhere = !sameBits(a.pose, b.pose) || a.gamePosition != b.gamePosition;
    if (isElsewhere) plan.placed.push_back(id);
    if (plan.includesMotion && to.bodies[id].settings->type != BodyType::Static &&
        (isElsewhere || a.linear != b.linear || a.angular != b.angular ||
         from.bodies[id].asleep != to.bodies[id].asleep))
      plan.bodies.push_back(id);
  });
  sortUnique(plan.placed);
  forEachChanged(from.bodies, to.bodies, isSameToSolver, add);

  // The solver has not heard of these edits, so it does not hold what the records say.
  for (const Command& command : from.commands) {
    if (command.id && command.tunes()) plan.bodies.push_back(command.id);
  }
  if (!plan.everything) return;
  from.bodies.forEach(add);
  to.bodies.forEach(add);
}

void Bodies::withdraw(World& world, const State& /*to*/, RestorePlan& plan) {
  const BatchScope batch(world.scratch);
  Vector<BodyId>& held = world.scratch.bodyIds;
  sortUnique(world.lostBodies);
  for (const BodyId id : plan.bodies) {
    const BodyRecord* body = world.state.bodies.find(id);
    if (body != nullptr && body->settings->enabled &&
        !std::ranges::binary_search(world.lostBodies, id)) {
      held.push_back(id);
    }
  }
  if (!held.empty()) world.adapter->destroyBodies(held);
  world.lostBodies.clear();
}

// The solver's saved bytes place the bodies that can move, but not the static ones.
void Bodies::submit(World& world, Checker& check, const RestorePlan& plan) {
  const State& state = world.state;
  if (!submitBodies(world, plan.bodies, check)) return;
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

void Bodies::dispose(World& world) {
  std::vector<BodyId> bodies = world.state.bodies.ids();
  std::erase_if(bodies, [&world](BodyId id) { return !world.state.bodies[id].settings->enabled; });
  std::reverse(bodies.begin(), bodies.end());
  if (!bodies.empty()) world.adapter->destroyBodies(bodies);
}

bool Bodies::checkShift(const World& world, Vec3 point, Checker& check) {
  const State& state = world.state;
  const auto checkPosition = [&](const BodyRecord& body, Vec3 position) {
    if (!check.ok()) return;
    check.about(body.label(), body.id);
    check.linear("position", position - point, limits::kMaxCoordinate, world.si.length);
  };
  state.bodies.forEach([&](const BodyRecord& body) {
    checkPosition(body, state.motionOf(body).gamePosition);
    const Command* command = state.commands.find(body.id);
    if (command != nullptr && command->target) checkPosition(body, command->target->position);
  });
  return check.ok();
}

void Bodies::shift(World& world, Checker& check, Vec3 point) {
  State& state = world.state;
  for (const BodyId id : state.bodies.ids()) {
    Motion& motion = editMotion(state, id);
    motion.gamePosition -= point;
    motion.pose.position -= point * world.si.length;
    if (state.bodies[id].settings->enabled) world.bodyAccess->setPose(id, motion.frame());
    announce(world, check, id, BodyChange::Shifted);
  }
  for (Command& command : state.commands) {
    if (command.target) command.target->position -= point;
  }
  for (MovedBody& moved : world.moved) {
    moved.previous.position -= point;
    moved.current.position -= point;
  }
}

}  // namespace keel::detail
