// The impulse that the limits and the drive of one degree of freedom apply in a step.
//
// Both are implicit: they act on the velocity and position with which the step ends. They are
// solved together and exactly, as one impulse, so a drive that stalls on a limit builds nothing up.
#pragma once

#include "keel/joint_desc.hpp"

namespace keel::kit {

class AxisResponse {
 public:
  AxisResponse() = default;

  /// `mass` is the effective mass along the axis, and must be above 0.
  AxisResponse(const JointAxis& axis, float position, float mass, float dt);

  /// Returns the total impulse. `velocity` is what the axis would end the step with if it got no
  /// impulse.
  float impulse(float velocity) const;

 private:
  float driveImpulse(float velocity, float inverseMass) const;

  float mass_{};
  Limits freeVelocities_{-kInfinity, kInfinity};  ///< The velocities that the limits do not resist.
  float firmness_{1};      ///< The share of any excess velocity that the limits take away.
  float driveVelocity_{};  ///< The velocity at which the drive does nothing.

  /// How far short of `driveVelocity_` a unit of impulse leaves the axis.
  float compliance_{kInfinity};

  float mostImpulse_{};
};

}  // namespace keel::kit
