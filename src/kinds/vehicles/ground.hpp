// Finds what is under a wheel.
#pragma once

#include "kinds/vehicles/vehicle_step.hpp"

namespace keel::detail {

Footing findFooting(const VehicleStep& step, std::size_t wheel, Vector<Footing>& scratch);

}  // namespace keel::detail
