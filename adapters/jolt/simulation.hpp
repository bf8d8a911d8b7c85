// The parts of the adapter that exist from `initialize` to `dispose`.
#pragma once

#include <algorithm>

#include "bodies.hpp"
#include "joints/joints.hpp"
#include "keel/solver/adapter.hpp"
#include "lanes.hpp"
#include "space.hpp"
#include "stepper.hpp"

namespace keel::jolt {

struct Simulation {
  /// A step of Jolt's has work for no more than this many.
  static constexpr int kMostThreads = JPH::PhysicsUpdateContext::cMaxConcurrency;

  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : lanes(std::min(settings.threads, kMostThreads)),
        space(lanes),
        bodies(space),
        joints(space, bodies),
        stepper(settings, rules, space, bodies, joints, lanes) {}

  Lanes lanes;
  Space space;
  Bodies bodies;
  Joints joints;
  Stepper stepper;
};

/// Null unless the adapter is this one, or wraps it, and is running.
Simulation* simulationOf(const SolverAdapter& adapter);

}  // namespace keel::jolt
