// What the limits and the drive of one freedom do in a step.
//
// Both are implicit: they act on the velocity and position with which the step ends. They are
// solved together and exactly, as one impulse, so a drive that stalls on a limit builds nothing up.
#pragma once

#include "keel/joint_desc.hpp"

namespace keel::kit {

class AxisResponse {
 public:
  AxisResponse() = default;

  /// `mass` is the freedom's own, and above 0.
  AxisResponse(const JointAxis& axis, float position, float mass, float dt);

  /// `velocity` is what the freedom would end the step with if it had none.
  float impulse(float velocity) const;

 private:
  float driveImpulse(float velocity, float inverseMass) const;

  float mass_{};
  Limits freeVelocities_{-kInfinity, kInfinity};  ///< The velocities that the limits do not resist.
  float firmness_{1};                             ///< The share of any excess that they take away.
  float driveVelocity_{};                         ///< The velocity at which the drive does nothing.
  float compliance_{kInfinity};  ///< How far short of it a unit of impulse leaves it.
  float mostImpulse_{};
};

/// Negative below them, and 0 if they are soft.
float pastHardLimits(const JointAxis& axis, float position);

}  // namespace keel::kit
