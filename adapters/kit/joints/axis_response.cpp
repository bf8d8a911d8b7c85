#include "kit/joints/axis_response.hpp"

#include <algorithm>

namespace keel::kit {

AxisResponse::AxisResponse(const JointAxis& axis, float position, float mass, float dt)
    : mass_(mass) {
  if (axis.limits) {
    float recovery = 0;  // per second; a hard limit is restored by moving the bodies instead
    if (const auto soft = axis.softness) {
      const float drag = soft->stiffness * dt + soft->damping;
      if (drag > 0) recovery = soft->stiffness / drag;
      firmness_ = drag * dt / (drag * dt + mass);
    }
    const bool isSpring = axis.limits->min == axis.limits->max;
    const auto fastest = [&](float room) {
      return room > 0 && !isSpring ? room / dt : room * recovery;
    };
    freeVelocities_ = {-fastest(position - axis.limits->min), fastest(axis.limits->max - position)};
  }

  if (!axis.drive) return;
  const Drive& drive = *axis.drive;
  const float drag = drive.stiffness * dt + drive.damping;
  const float gain = drag * dt * (drive.mode == DriveMode::Acceleration ? mass : 1);
  if (gain == 0) return;
  driveVelocity_ = drive.stiffness / drag * (drive.targetPosition - position) +
                   drive.damping / drag * drive.targetVelocity;
  compliance_ = 1 / gain;
  mostImpulse_ = drive.maxEffort * dt;
}

float AxisResponse::driveImpulse(float velocity, float inverseMass) const {
  return std::clamp((driveVelocity_ - velocity) / (inverseMass + compliance_), -mostImpulse_,
                    mostImpulse_);
}

float AxisResponse::impulse(float velocity) const {
  const float alone = driveImpulse(velocity, 1 / mass_);
  const float driven = velocity + alone / mass_;
  if (driven >= freeVelocities_.min && driven <= freeVelocities_.max) return alone;

  // To the drive, a limit that acts is a change of velocity and a greater mass.
  const float change =
      ((driven < freeVelocities_.min ? freeVelocities_.min : freeVelocities_.max) - velocity) *
      firmness_;
  const float slack = 1 - firmness_;
  return change * mass_ + (slack > 0 ? slack * driveImpulse(velocity + change, slack / mass_) : 0);
}

}  // namespace keel::kit
