// The order of a step.

#include <algorithm>

#include "contacts/crowding.hpp"
#include "contacts/phases.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/journal.hpp"
#include "kinds/bodies/phases.hpp"
#include "kinds/list.hpp"
#include "snapshot/reconcile.hpp"
#include "step/publish.hpp"
#include "step/solve.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

void beginStep(World& world, float dt) {
  world.state.lastDt = dt;
  if (world.dispatcher.caughtUp()) world.events.clear();
  world.events.beginBatch();
  std::ranges::sort(world.state.removedColliders, {}, &Party::collider);
  retireRestingBodies(world);
}

void endStep(World& world, float dt) {
  State& state = world.state;
  state.commands.clear();
  if (state.edited.empty() && !world.reserve)
    releaseScratch(state.edited);  // what a level's loading left
  state.edited.clear();
  state.removedColliders.clear();
  ++state.stepCount;
  state.time += dt;
}

void simulate(World& world, float dt, Checker& check) {
  if (!rebuildBeforeFirstStep(world, check)) return;
  removeFallenBodies(world, check);  // an edit like any other, so it comes before the step
  beginStep(world, dt);
  AllKinds::forEach([&](auto kind) { kind.issueCommands(world); });
  applyPropertyWrites(world);  // before forces, so that they act on the new mass
  applySleepCommands(world);   // before forces, which only a body that is awake takes
  AllKinds::forEach([&](auto kind) { kind.addForces(world); });
  applyImpulses(world);
  feedKinematicTargets(world, dt);
  AllKinds::forEach([&](auto kind) { kind.beforeSolve(world); });

  if (!solve(world, check)) return;
  collectContactEvents(world);  // before publishing, while velocities are those before the solve
  AllKinds::forEach([&](auto kind) { kind.readContacts(world); });
  world.clock.enter(StepPhase::Publish);
  sendCorrections(world);
  publishMovedBodies(world, dt);
  landKinematicTargets(world);
  disableNonFiniteBodies(world, check);
  keepConveyedBodiesAwake(world);
  world.clock.enter(StepPhase::Triggers);
  collectTriggerEvents(world);
  world.clock.enter(StepPhase::Upkeep);
  collectFalls(world);
  AllKinds::forEach([&](auto kind) { kind.afterSolve(world); });
  endStep(world, dt);
  AllKinds::forEach([&](auto kind) { kind.afterStep(world, check); });
  collectSleepEvents(world);
}

// The game's code may make snapshots of other worlds, or shapes, which are not this world's to pay
// for.
void runListeners(World& world) {
  const ReserveScope fromTheAllocator(nullptr);
  const ScopedValue dispatching(world.activity, Activity::CallingBack);
  world.dispatcher.dispatch();
}

}  // namespace
}  // namespace keel::detail

namespace keel {

Result<> PhysicsWorld::step(float dt) {
  using namespace detail;
  World& world = worldOf(*this);
  Checker check("step", world.dimension);
  if (!checkIdle(world, check) || !checkCanWrite(world, check) ||
      !check.number("dt", dt, {limits::kMinStep, limits::kMaxStep})) {
    return conclude(world, check);
  }
  const ReserveScope drawing(world.reserve.get());
  const StepClock::Run timed(world.clock, world.profiler);
  world.clock.enter(StepPhase::Commands);
  if (checkCrowding(world, check)) {
    simulate(world, dt, check);
    if (world.journal != nullptr) world.journal->addStep(dt);
  }
  Result<> outcome = conclude(world, check);
  if (outcome && world.options.dispatch == Dispatch::InStep) {
    world.clock.enter(StepPhase::Listeners);
    runListeners(world);
  }
  return outcome;
}

void PhysicsWorld::dispatchEvents() {
  if (disposed() || !detail::requireIdle(*world_, "dispatchEvents")) return;
  const detail::Zone zone(world_->profiler, "keel::dispatchEvents");
  detail::runListeners(*world_);
}

}  // namespace keel
