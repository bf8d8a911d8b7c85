// How much a world holds, and where a step's time goes.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace keel {

/// The parts of a step.
enum class StepPhase {
  Commands,   ///< Edits, fields, forces, targets and motors on their way to the solver.
  Solve,      ///< The adapter's step, with the contact rules and hook that it calls.
  Contacts,   ///< Collision events.
  Publish,    ///< Poses, velocities and the moved list.
  Triggers,   ///< Sensors.
  Upkeep,     ///< Falls, breaking joints, sleep events and recording.
  Listeners,  ///< The game's own code, unless dispatch is manual.
};

/// The number of `StepPhase` values. A later release may have more.
inline constexpr std::size_t kStepPhaseCount = 7;

/// The enumerator's name.
std::string_view toString(StepPhase phase);

/// Wall-clock seconds for each phase. All are zero unless `PhysicsWorld::collectTimings` was on for
/// the step.
class StepTimes {
 public:
  double& operator[](StepPhase phase) { return seconds_[static_cast<std::size_t>(phase)]; }
  double operator[](StepPhase phase) const { return seconds_[static_cast<std::size_t>(phase)]; }

  double solver() const { return (*this)[StepPhase::Solve]; }

  /// The time of all phases except the solver and the listeners.
  double keel() const;
  double total() const;

 private:
  std::array<double, kStepPhaseCount> seconds_{};
};

struct Statistics {
  std::size_t bodies{}, colliders{}, joints{}, fields{}, characters{};
  std::size_t awakeBodies{};  ///< Dynamic and kinematic bodies that the solver is moving.
  std::size_t sleepingBodies{};
  std::size_t contacts{};  ///< Pairs of colliders that touch, awake or asleep.
  std::size_t triggers{};  ///< Pairs of a sensor and what it overlaps.
  StepTimes lastStep{};
};

}  // namespace keel
