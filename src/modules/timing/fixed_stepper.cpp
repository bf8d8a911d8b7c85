#include "keel/fixed_stepper.hpp"

#include <algorithm>
#include <cmath>

namespace keel {

FixedStepper::FixedStepper(double dt, int maxStepsPerFrame)
    : dt_(std::isfinite(dt) && dt > 0 ? dt : 0), maxStepsPerFrame_(std::max(maxStepsPerFrame, 0)) {}

float FixedStepper::alpha() const {
  if (dt_ == 0) return 0;
  return std::min(static_cast<float>(remainder_ / dt_), std::nextafter(1.0F, 0.0F));
}

int FixedStepper::takeSteps(double frameSeconds) {
  if (dt_ == 0 || !std::isfinite(frameSeconds) || frameSeconds <= 0) return 0;

  // A frame that is short of a step only by float rounding still takes the step. The shortfall is
  // discarded, so that it cannot add up to a skipped step.
  constexpr double kRounding = 1e-6;
  const double available = remainder_ + frameSeconds;
  const double whole = std::floor(available / dt_ + kRounding);
  const double taken = std::min(whole, static_cast<double>(maxStepsPerFrame_));
  remainder_ = std::clamp(available - whole * dt_, 0.0, dt_);
  droppedTime_ += (whole - taken) * dt_;
  return static_cast<int>(taken);
}

}  // namespace keel
