// How much a world holds, and where a step's time goes.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "keel/memory.hpp"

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
  std::size_t bodies{}, colliders{}, joints{}, fields{}, characters{}, vehicles{};
  std::size_t awakeBodies{};  ///< Dynamic and kinematic bodies that the solver is moving.
  std::size_t sleepingBodies{};
  std::size_t contacts{};  ///< Pairs of colliders that touch, awake or asleep.
  std::size_t triggers{};  ///< Pairs of a sensor and what it overlaps.
  StepTimes lastStep{};
  MemoryUse memory{};  ///< The bytes in use in the whole process, as `memoryInUse` gives them.
};

/// An engine's own profiler. Zones nest, and are begun and ended on the thread that made the call.
/// Neither function may use the world.
class Profiler {
 public:
  /// `name` is a string literal, so its address may be kept, and is the same for every such zone.
  virtual void beginZone(const char* name) = 0;

  /// Ends the innermost zone.
  virtual void endZone() = 0;

 protected:
  ~Profiler() = default;
};

}  // namespace keel
