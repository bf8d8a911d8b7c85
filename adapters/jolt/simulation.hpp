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
  /// A step of Jolt's has work for no more than this many.
  static constexpr int kMostThreads = JPH::PhysicsUpdateContext::cMaxConcurrency;

  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : lanes(std::min(settings.threads, kMostThreads)),
        stepper(settings, rules, space, bodies, joints, lanes) {}

  Lanes lanes;
  Space space{lanes};
  Bodies bodies{space};
  Joints joints{space, bodies};
  Queries queries{space, bodies};
  Rollback rollback{space, bodies, joints};
  Stepper stepper;
};

/// Null unless the adapter is this one, or wraps it, and is running.
Simulation* simulationOf(const SolverAdapter& adapter);

}  // namespace keel::jolt
