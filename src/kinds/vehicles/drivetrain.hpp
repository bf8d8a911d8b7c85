// The engine, the gearbox and the pedals: what the driver's input asks of the wheels.
#pragma once

#include "kinds/vehicles/vehicle_step.hpp"

namespace keel::detail {

/// The torques are those of all the driven wheels together.
struct Demand {
  float torque{};  ///< Above 0 forwards.
  float drag{};    ///< The engine's braking, which only ever slows the wheels.

  /// How much faster the driven wheels may spin, the way that they are driven, in radians a second.
  float headroom{};

  float brake{};  ///< From 0 to 1.
  bool holds{};   ///< The wheels are locked, as when parked. Tracks may still steer.
};

/// Changes gear if it is time to, and sets `VehicleMotion::rpm`.
Demand runDrivetrain(const VehicleStep& step);

}  // namespace keel::detail
