#include "contacts/sleep.hpp"

#include "contacts/neighbours.hpp"
#include "contacts/phases.hpp"
#include "contacts/rules.hpp"
#include "core/activity.hpp"
#include "shapes/reshaping.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// Waking every sleeper is the fallback for an adapter without overlap queries.
void wakeEverySleeper(World& world) {
  if (world.state.sleepers == 0) return;
  for (const BodyId id : world.state.bodies.ids()) {
    if (world.state.bodies[id].asleep) wakeBody(world, id);
  }
}

bool couldDisturb(const World& world, const ColliderRecord& collider) {
  const State& state = world.state;
  const bool anyoneCouldCare = state.sleepers > 0 || state.active.size() > 0;
  return world.settings.sleepEnabled && anyoneCouldCare && !collider.desc().sensor &&
         state.bodies[collider.body].settings->enabled;
}

bool couldBePushed(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return state.bodies[other.body].dynamic() && mayCollide(state, own, other);
}

}  // namespace

bool maySleep(const World& world, const BodySettings& settings) {
  return world.settings.sleepEnabled && settings.type == BodyType::Dynamic && settings.canSleep;
}

void recordAsleep(State& state, BodyId body, bool asleep) {
  if (state.bodies[body].asleep == asleep) return;
  state.bodies.edit(body).asleep = asleep;
  state.sleepers = asleep ? state.sleepers + 1 : state.sleepers - 1;
  state.sleepChanges.push_back(body);
}

void deferSleep(World& world, BodyId body) {
  State& state = world.state;
  if (!world.settings.sleepEnabled || !state.bodies[body].dynamic()) return;
  if (Command* command = state.commands.find(body)) command->sleep = SleepCommand::Keep;
  const bool wasAsleep = state.bodies[body].asleep;
  recordAsleep(state, body, false);
  if (!state.bodies[body].settings->enabled) return;

  setAwake(state, body, true);
  world.bodyAccess->setSleeping(body, false);
  if (SettlingBody* settling = state.otherKinds.edit<Settling>().find(body))
    settling->restSeconds = 0;
  const Motion& motion = state.motionOf(state.bodies[body]);
  if (wasAsleep && motion.moving())
    world.bodyAccess->setVelocity(body, motion.linear, motion.angular);
}

void wakeBody(World& world, BodyId body) {
  deferSleep(world, body);
  if (SettlingBody* settling = world.state.otherKinds.edit<Settling>().find(body))
    settling->chatter = {};
}

void putToSleep(World& world, BodyId body) {
  State& state = world.state;
  recordAsleep(state, body, true);
  editMotion(state, body).stop();
  setAwake(state, body, false);
  if (state.bodies[body].settings->enabled) world.bodyAccess->setSleeping(body, true);
}

// Neighbours that are awake count too: one whose timer has nearly run out could otherwise fall
// asleep in mid-air, before it has picked up speed.
void findTouched(World& world, ColliderId collider, const Reshaping* part) {
  const State& state = world.state;
  const ColliderRecord& record = state.colliders[collider];
  Vector<ColliderId>& found = world.scratch.neighbours;
  found.clear();
  if (!couldDisturb(world, record) || !world.capabilities.queries.contains(QueryType::Overlap))
    return;
  if (part == nullptr) return findNeighbours(world, record, kTouchingMargin, couldBePushed, found);
  if (!part->bounds()) return;

  const Pose toShape = inverse(state.poseOf(record));
  findInBounds(world, record, *part->bounds(), kTouchingMargin, couldBePushed, found);
  std::erase_if(found, [&](ColliderId id) {
    const ColliderRecord& other = state.colliders[id];
    const Bounds box = transformed(other.spec->shape.bounds, toShape * state.poseOf(other));
    return !part->reaches(grown(box, kTouchingMargin)) ||
           !areNear(world, record, other, kTouchingMargin);
  });
}

void wakeTouched(World& world, ColliderId collider, BodyId firstSkipped) {
  const State& state = world.state;
  if (!couldDisturb(world, state.colliders[collider])) return;
  if (!world.capabilities.queries.contains(QueryType::Overlap)) return wakeEverySleeper(world);
  world.hooks->wakeWhatRestsOn(world, state.colliders[collider]);
  for (const ColliderId other : world.scratch.neighbours) {
    const BodyId body = state.colliders[other].body;
    if (!firstSkipped || body < firstSkipped) wakeBody(world, body);
  }
}

void wakeNeighbours(World& world, ColliderId collider, BodyId firstSkipped) {
  findTouched(world, collider);
  wakeTouched(world, collider, firstSkipped);
}

void wakeNeighbours(World& world, BodyId body, BodyId firstSkipped) {
  for (const ColliderId collider : world.state.bodies[body].colliders) {
    wakeNeighbours(world, collider, firstSkipped);
  }
  for (const JointId id : world.state.bodies[body].joints) {
    const JointDesc& joint = world.state.joints[id].spec->desc;
    if (joint.bodyB) wakeBody(world, joint.bodyA == body ? joint.bodyB : joint.bodyA);
  }
}

bool holdsSleeper(World& world, BodyId body) {
  const State& state = world.state;
  const auto isAsleep = [&state](ColliderId id) {
    return state.bodies[state.colliders[id].body].asleep;
  };
  return !state.bodies[body].joints.empty() ||
         std::ranges::any_of(state.bodies[body].colliders, [&](ColliderId collider) {
           findTouched(world, collider);
           return std::ranges::any_of(world.scratch.neighbours, isAsleep);
         });
}

void wakeBodyAndNeighbours(World& world, ColliderId collider) {
  wakeNeighbours(world, collider);
  const ColliderRecord& record = world.state.colliders[collider];
  if (!record.desc().sensor) wakeBody(world, record.body);
}

// Bodies on a conveyor are kept awake, or a belt that is slower than the sleep threshold would stop
// carrying them.
void keepConveyedBodiesAwake(World& world) {
  if (!world.sawConveyor.exchange(false)) return;
  const State& state = world.state;
  for (const TouchingPair pair : world.scratch.output.touching) {
    const ColliderRecord& a = state.colliders[pair.a];
    const ColliderRecord& b = state.colliders[pair.b];
    if (a.desc().surfaceVelocity == Vec3{} && b.desc().surfaceVelocity == Vec3{}) continue;
    wakeBody(world, a.body);
    wakeBody(world, b.body);
  }
}

void collectSleepEvents(World& world) {
  State& state = world.state;
  sortUnique(state.sleepChanges);
  for (const BodyId id : state.sleepChanges) {
    const BodyRecord* found = state.bodies.find(id);
    if (found == nullptr || found->asleep == found->reportedAsleep) continue;
    BodyRecord& body = state.bodies.edit(id);
    body.reportedAsleep = body.asleep;
    if (body.asleep) {
      world.events.add(BodySleep{id, body.userData});
    } else {
      world.events.add(BodyWake{id, body.userData});
    }
  }
  state.sleepChanges.clear();
}

}  // namespace keel::detail
