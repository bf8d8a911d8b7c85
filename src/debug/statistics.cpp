// Counting what a world holds, and summing a step's times.
#include "keel/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "core/access.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/fields/kind.hpp"
#include "kinds/vehicles/records.hpp"

namespace keel {

std::string_view toString(StepPhase phase) {
  const auto index = static_cast<std::size_t>(phase);
  return index < detail::kPhaseNames.size() ? detail::kPhaseNames[index] : "Unknown";
}

double StepTimes::total() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }
double StepTimes::keel() const { return total() - solver() - (*this)[StepPhase::Listeners]; }

void PhysicsWorld::collectTimings(bool collect) {
  if (!disposed()) world_->clock.enable(collect);
}

void PhysicsWorld::setProfiler(Profiler* profiler) {
  if (!disposed() && detail::requireIdle(*world_, "setProfiler")) world_->profiler = profiler;
}

Statistics PhysicsWorld::statistics() const {
  const detail::World& world = detail::worldOf(*this);
  const detail::State& state = world.state;
  const auto isAwake = [](const detail::ActiveBody& entry) { return entry.id && entry.awake; };
  return {.bodies = state.bodies.size(),
          .colliders = state.colliders.size(),
          .joints = state.joints.size(),
          .fields = detail::Fields::table(state).size(),
          .characters = detail::Characters::table(state).size(),
          .vehicles = detail::vehicleMotions(state).size(),
          .awakeBodies = static_cast<std::size_t>(
              std::count_if(state.active.begin(), state.active.end(), isAwake)),
          .sleepingBodies = state.sleepers,
          .contacts = state.contacts.size(),
          .triggers = state.triggers.size(),
          .lastStep = world.clock.times(),
          .memory = memoryInUse()};
}

}  // namespace keel
