// Times the phases of a step, if asked to. Nothing in the simulation reads it.
#pragma once

#include <chrono>

#include "keel/statistics.hpp"

namespace keel::detail {

class StepClock {
 public:
  /// Turns timing on or off, from the next step on.
  void enable(bool enabled) { enabled_ = enabled; }

  void start() {
    times_ = {};
    running_ = enabled_;
    if (running_) last_ = Clock::now();
  }

  /// Adds the time since the last `start` or `lap` to the phase.
  void lap(StepPhase phase) {
    if (!running_) return;
    const Clock::time_point now = Clock::now();
    times_[phase] += std::chrono::duration<double>(now - last_).count();
    last_ = now;
  }

  const StepTimes& times() const { return times_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_{}, running_{};
  Clock::time_point last_;
  StepTimes times_;
};

}  // namespace keel::detail
