// Times the phases of a step, and tells the game's profiler of them, if asked to. Otherwise each
// call costs one branch. Nothing in the simulation reads it.
#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "keel/statistics.hpp"

namespace keel::detail {

inline constexpr std::array<const char*, kStepPhaseCount> kPhaseNames{
    "Commands", "Solve", "Contacts", "Publish", "Triggers", "Upkeep", "Listeners"};

/// A zone of the game's profiler, if it has one, that lasts as long as this object.
class Zone {
 public:
  Zone(Profiler* profiler, const char* name) : profiler_(profiler) {
    if (profiler_ != nullptr) profiler_->beginZone(name);
  }
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;
  ~Zone() {
    if (profiler_ != nullptr) profiler_->endZone();
  }

 private:
  Profiler* profiler_;
};

class StepClock {
 public:
  /// Lasts for one step, and ends its last phase even if a listener throws.
  class Run {
   public:
    Run(StepClock& clock, Profiler* profiler) : whole_(profiler, "keel::step"), clock_(clock) {
      clock.times_ = {};
      clock.profiler_ = profiler;
      clock.timing_ = clock.enabled_;
      clock.observed_ = clock.timing_ || profiler != nullptr;
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() {
      if (clock_.observed_) clock_.switchTo(std::nullopt);
    }

   private:
    Zone whole_;
    StepClock& clock_;
  };

  /// Turns timing on or off, from the next step on.
  void enable(bool enabled) { enabled_ = enabled; }

  /// Ends the present phase, and begins this one.
  void enter(StepPhase phase) {
    if (observed_) switchTo(phase);
  }

  const StepTimes& times() const { return times_; }

 private:
  using Clock = std::chrono::steady_clock;

  void switchTo(std::optional<StepPhase> next);

  bool enabled_{}, timing_{}, observed_{};
  Profiler* profiler_{};
  std::optional<StepPhase> phase_;
  Clock::time_point since_;
  StepTimes times_;
};

}  // namespace keel::detail
