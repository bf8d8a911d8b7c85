// The vehicles that stand on a dynamic body in this step.
//
// A wheel's force would throw a light body, and the solver cannot soften it. So such ground is not
// pushed beforehand: the core retakes the step with the chassis and its ground in one solve.
#pragma once

#include <span>

#include "kinds/vehicles/traction.hpp"

namespace keel::detail {

struct BorneVehicle {
  BodyId id{};        ///< The chassis.
  Effort foreseen{};  ///< What the wheels have put in the chassis's command.
  std::size_t firstLoad{}, loadCount{};
};

struct BorneVehicles {
  std::span<const WheelLoad> loadsOf(const BorneVehicle& vehicle) const {
    return std::span(loads).subspan(vehicle.firstLoad, vehicle.loadCount);
  }

  Vector<BorneVehicle> vehicles{};  ///< In ascending id.
  Vector<WheelLoad> loads{};
};

inline const BorneVehicles& borneVehicles(const World& world) {
  return world.scratch.otherKinds.get<BorneVehicles>();
}

}  // namespace keel::detail
