// The parts of the adapter that exist from `initialize` to `dispose`.
#pragma once

#include <algorithm>
#include <cstdint>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/joints/joints.hpp"
#include "jolt/queries/queries.hpp"
#include "jolt/rollback/rollback.hpp"
#include "jolt/step/stepper.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/solver/adapter.hpp"

namespace keel::jolt {

struct Simulation : HookedObject {
  /// A Jolt step has work for no more threads than this.
  static constexpr int kMostThreads = JPH::PhysicsUpdateContext::cMaxConcurrency;

  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : buffers(std::min(settings.threads, kMostThreads)),
        stepper(settings, rules, space, bodies, joints, buffers, contacts) {}

  void makeRoom(const Capacity& capacity) {
    const std::uint32_t all = capped(capacity.bodies, kMostBodies);
    const std::uint32_t movable = all - capped(capacity.staticBodies, all);
    space.makeRoom(all, movable);
    bodies.makeRoom(all, capacity.colliders);
    joints.makeRoom(capacity.joints);
    stepper.makeRoom(all, movable, capped(capacity.contacts, kLastRoom.contacts));
  }

  void shrinkToFit() {
    space.shrinkToFit();
    bodies.shrinkToFit();
    joints.shrinkToFit();
    stepper.shrinkToFit();
  }

  ThreadBuffers buffers;
  Space space{buffers};
  Bodies bodies{space};
  Joints joints{space, bodies};
  Queries queries{space, bodies};
  Rollback rollback{space, bodies, joints};
  ContactReport contacts{space};
  Stepper stepper;
};

/// Returns null unless `adapter` is a running Jolt adapter, or wraps one.
Simulation* simulationOf(const SolverAdapter& adapter);

}  // namespace keel::jolt
