#include "response.hpp"

#include <algorithm>

namespace keel::jolt {

Response::Response(const JointAxis& axis, float position, float mass, float dt) : mass_(mass) {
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
    allowed_ = {-fastest(position - axis.limits->min), fastest(axis.limits->max - position)};
  }

  if (!axis.drive) return;
  const Drive& drive = *axis.drive;
  const float drag = drive.stiffness * dt + drive.damping;
  const float gain = drag * dt * (drive.mode == DriveMode::Acceleration ? mass : 1);
  if (gain == 0) return;
  wanted_ = drive.stiffness / drag * (drive.targetPosition - position) +
            drive.damping / drag * drive.targetVelocity;
  give_ = 1 / gain;
  mostImpulse_ = drive.maxEffort * dt;
}

float Response::driveImpulse(float velocity, float inverseMass) const {
  return std::clamp((wanted_ - velocity) / (inverseMass + give_), -mostImpulse_, mostImpulse_);
}

float Response::impulse(float velocity) const {
  const float alone = driveImpulse(velocity, 1 / mass_);
  const float driven = velocity + alone / mass_;
  if (driven >= allowed_.min && driven <= allowed_.max) return alone;

  // To the drive, a limit that acts is a change of velocity and a greater mass.
  const float change =
      ((driven < allowed_.min ? allowed_.min : allowed_.max) - velocity) * firmness_;
  const float slack = 1 - firmness_;
  return change * mass_ + (slack > 0 ? slack * driveImpulse(velocity + change, slack / mass_) : 0);
}

float pastHardLimits(const JointAxis& axis, float position) {
  if (!axis.limits || axis.softness) return 0;
  return position - std::clamp(position, axis.limits->min, axis.limits->max);
}

}  // namespace keel::jolt
