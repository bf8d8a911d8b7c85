// The parts of the adapter that exist from `initialize` to `dispose`.
#pragma once

#include <algorithm>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/joints/joints.hpp"
#include "jolt/queries/queries.hpp"
#include "jolt/rollback/rollback.hpp"
#include "jolt/step/stepper.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/solver/adapter.hpp"

namespace keel::jolt {

struct Simulation {
  /// A Jolt step has work for no more threads than this.
  static constexpr int kMostThreads = JPH::PhysicsUpdateContext::cMaxConcurrency;

  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : buffers(std::min(settings.threads, kMostThreads)),
        stepper(settings, rules, space, bodies, joints, buffers, contacts) {}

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
