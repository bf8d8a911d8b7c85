// What the driver does with the steering, and a rider with a two-wheeler's balance.
#pragma once

#include <optional>

#include "kinds/vehicles/vehicle_step.hpp"

namespace keel::detail {

/// Moves the steering towards the input, and sets `VehicleMotion::curvature`.
void steerWheels(const VehicleStep& step);

/// Returns how much faster the left track is to run than the right.
float trackDifference(const VehicleStep& step);

/// Returns the rate at which the rider makes the chassis roll, to the right. Empty if there is no
/// rider, or the vehicle is in the air or has fallen.
std::optional<float> rollRateOf(const VehicleStep& step);

}  // namespace keel::detail
