#include "snapshot/reconcile.hpp"

#include "kinds/list.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

bool rebuildBeforeFirstStep(World& world, Checker& check) {
  if (world.solverState != nullptr || world.state.stepCount > 0 || world.onlyAdded) return true;
  const State built = world.state;
  return reconcile(world, built, Rebuild::Everything, check);
}

bool reconcile(World& world, const State& target, Rebuild rebuild, Checker& check) {
  RestorePlan& plan = world.scratch.restorePlan;
  plan.everything = rebuild == Rebuild::Everything || world.failure;
  plan.includesMotion = rebuild == Rebuild::WhatMoved;
  plan.bodies.clear();
  AllKinds::forEach([&](auto kind) { kind.planRestore(world.state, target, plan); });
  sortUnique(plan.bodies);
  AllKinds::forEachInReverse([&](auto kind) { kind.withdraw(world, target, plan); });
  world.failure.reset();

  // What a solver does can depend on the order in which it last freed things.
  Vec3 gravity = world.state.gravity;
  if (plan.everything) {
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
  copyToOptions(target, world.options);
  AllKinds::forEach([&](auto kind) { kind.submit(world, check, plan); });
  return !world.failure;
}

}  // namespace keel::detail
