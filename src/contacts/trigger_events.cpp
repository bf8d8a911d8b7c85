// Finds what overlaps each sensor, and turns the changes into enters and exits.
//
// Only pairs with a moved or edited party are tested. A sensor that is active or edited asks the
// solver what it overlaps; any other such collider asks the sensor tree, which holds only sensors.
#include <algorithm>

#include "contacts/neighbours.hpp"
#include "contacts/parties.hpp"
#include "contacts/phases.hpp"
#include "contacts/rules.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

using Fate = PairSet::Fate;

Bounds boundsAt(const ColliderRecord& collider, const Pose& pose) {
  return transformed(collider.spec->shape.bounds, pose);
}

bool isEnabled(const State& state, const ColliderRecord& collider) {
  return state.bodies[collider.body].settings->enabled;
}

// Two sensors each see the other.
void notePair(World& world, const ColliderRecord& sensor, const ColliderRecord& other) {
  const auto note = [&world](Pair pair) {
    if (world.state.triggers.see(pair)) world.scratch.begun.push_back(pair);
  };
  note({sensor.id, other.id});
  if (other.desc().sensor) note({other.id, sensor.id});
}

void testSensor(World& world, const ColliderRecord& sensor) {
  findNeighbours(world, sensor, 0, maySense, world.scratch.neighbours);
  for (const ColliderId other : world.scratch.neighbours) {
    notePair(world, sensor, world.state.colliders[other]);
  }
}

void testSolid(World& world, const ColliderRecord& solid, ColliderId sensorId) {
  const State& state = world.state;
  const ColliderRecord& sensor = state.colliders[sensorId];
  if (!isActiveOrEdited(state, sensor) && maySense(state, sensor, solid) &&
      overlaps(boundsAt(sensor, state.poseOf(sensor)), boundsAt(solid, state.poseOf(solid))) &&
      areNear(world, sensor, solid, 0)) {
    notePair(world, sensor, solid);
  }
}

void testNearbySensors(World& world, const ColliderRecord& solid) {
  world.sensors.forEachNear<ColliderId>(
      boundsAt(solid, world.state.poseOf(solid)),
      [&](ColliderId sensor) { testSolid(world, solid, sensor); });
}

// Most bodies are near no sensor, which their reach shows without a look at their colliders.
void testActiveBody(World& world, const ActiveBody& entry) {
  const State& state = world.state;
  const Vec3 origin = entry.motion.pose.position;
  const auto isAny = [](ColliderId /*sensor*/) { return true; };
  if (!world.sensors.anyNear<ColliderId>(grown({origin, origin}, entry.reach), isAny)) return;
  for (const ColliderId id : state.bodies[entry.id].colliders) {
    if (!state.colliders[id].desc().sensor) testNearbySensors(world, state.colliders[id]);
  }
}

// Calls `visit` once for each sensor on an active body, and for every edited collider.
template <class F>
void forEachChanged(const State& state, F&& visit) {
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id)) visit(*collider);
  }
  for (const ActiveBody& entry : state.active) {
    if (!entry.hasSensor) continue;
    for (const ColliderId id : state.bodies[entry.id].colliders) {
      const ColliderRecord& collider = state.colliders[id];
      if (collider.desc().sensor && !state.isEdited(collider)) visit(collider);
    }
  }
}

// A pair that is already known ends as usual, so only new ones are noted. They are not seen again
// in the next step, which is when they exit.
void sweepLeg(World& world, const ColliderRecord& mover, const Pose& from, Vec3 travel) {
  const State& state = world.state;
  Vector<ColliderId>& found = world.scratch.neighbours;
  if (mover.desc().sensor) {
    findAlongPath(world, mover, from, travel, maySense, {}, found);
    for (const ColliderId other : found) {
      if (!state.triggers.contains({mover.id, other}))
        notePair(world, mover, state.colliders[other]);
    }
    return;
  }
  const auto isSensed = [](const State& now, const ColliderRecord& own,
                           const ColliderRecord& sensor) { return maySense(now, sensor, own); };
  const Bounds start = boundsAt(mover, from);
  world.sensors.forEachNear<ColliderId>(
      merged(start, {start.low + travel, start.high + travel}), [&](ColliderId id) {
        if (state.triggers.contains({id, mover.id})) return;
        findAlongPath(world, mover, from, travel, isSensed, id, found);
        if (!found.empty()) notePair(world, state.colliders[id], mover);
      });
}

void sweepBody(World& world, BodyId body, const Pose& from, const Pose& to) {
  for (const ColliderId id : world.state.bodies[body].colliders) {
    const ColliderRecord& collider = world.state.colliders[id];
    const Pose start = from * collider.spec->offset;
    const Vec3 travel = to * collider.spec->offset.position - start.position;
    if (travel != Vec3{} && isQueryable(world, collider)) sweepLeg(world, collider, start, travel);
  }
}

void sweepFastBodies(World& world) {
  if (!world.capabilities.queries.contains(QueryType::ShapeCast)) return;
  const State& state = world.state;
  Vector<Waypoint>& reached = world.scratch.sweptStarts;
  for (const Waypoint& corner : world.scratch.output.waypoints) {
    const auto last = std::ranges::lower_bound(reached, corner.body, {}, &Waypoint::body);
    if (last == reached.end() || last->body != corner.body) continue;
    if (!state.bodies[corner.body].settings->enabled) continue;
    sweepBody(world, corner.body, std::exchange(last->pose, corner.pose), corner.pose);
  }
  for (const Waypoint& last : reached) {
    sweepBody(world, last.body, last.pose, state.motionOf(state.bodies[last.body]).frame());
  }
}

void findOverlaps(World& world) {
  const State& state = world.state;
  forEachChanged(state, [&](const ColliderRecord& collider) {
    if (!isEnabled(state, collider)) return;
    if (collider.desc().sensor) {
      testSensor(world, collider);
    } else if (state.active.find(collider.body) == nullptr) {
      testNearbySensors(world, collider);
    }
  });
  for (const ActiveBody& entry : state.active) testActiveBody(world, entry);
  sweepFastBodies(world);
}

void addEvents(World& world) {
  const State& state = world.state;
  Scratch& scratch = world.scratch;
  scratch.ended.clear();
  world.state.triggers.sweep([&](Pair pair) {
    const bool tested = wasRemoved(state, pair) ||
                        isActiveOrEdited(state, state.colliders[pair.a]) ||
                        isActiveOrEdited(state, state.colliders[pair.b]);
    if (tested) scratch.ended.push_back(pair);
    return tested ? Fate::End : Fate::Rest;
  });
  sortUnique(scratch.ended);
  sortUnique(scratch.begun);
  for (const Pair pair : scratch.ended) {
    world.events.add(
        TriggerExit{partyOf(state, pair.a), partyOf(state, pair.b), wasRemoved(state, pair)});
  }
  for (const Pair pair : scratch.begun) {
    world.events.add(TriggerEnter{partyOf(state, pair.a), partyOf(state, pair.b)});
  }
}

}  // namespace

void indexSensor(World& world, const ColliderRecord& collider) {
  if (collider.desc().sensor && isEnabled(world.state, collider)) {
    world.sensors.place(collider.id, boundsAt(collider, world.state.poseOf(collider)));
  } else {
    world.sensors.remove(collider.id);
  }
}

void collectTriggerEvents(World& world) {
  const auto index = [&world](const ColliderRecord& collider) {
    if (!world.sensors.empty() || collider.desc().sensor) indexSensor(world, collider);
  };
  if (!world.sensors.empty() || !world.state.edited.empty()) forEachChanged(world.state, index);
  world.scratch.begun.clear();
  if (!world.sensors.empty()) findOverlaps(world);
  addEvents(world);
}

}  // namespace keel::detail
