#include "core/step_clock.hpp"

namespace keel::detail {

void StepClock::switchTo(std::optional<StepPhase> next) {
  if (next == phase_) return;
  if (timing_) {
    const Clock::time_point now = Clock::now();
    if (phase_) times_[*phase_] += std::chrono::duration<double>(now - since_).count();
    since_ = now;
  }
  if (profiler_ != nullptr) {
    if (phase_) profiler_->endZone();
    if (next) profiler_->beginZone(kPhaseNames[static_cast<std::size_t>(*next)]);
  }
  phase_ = next;
}

}  // namespace keel::detail
