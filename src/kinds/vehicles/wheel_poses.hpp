// Where a vehicle's wheels are, for the game and for drawing.
#pragma once

#include <cmath>

#include "keel/vehicle.hpp"
#include "kinds/vehicles/records.hpp"

namespace keel::detail {

/// Returns the way that a wheel rolls, in the chassis's frame. Each steered wheel points along its
/// own circle about one centre.
inline Vec3 headingOf(const VehicleSpec& spec, const WheelSpec& wheel, float curvature) {
  if (!wheel.steered || curvature == 0) return spec.forward;
  constexpr float kLeastForward = 0.01F;  // for a centre that is between the wheels
  return normalized(spec.forward * std::max(1 - curvature * wheel.aside, kLeastForward) +
                    spec.right * (curvature * wheel.ahead));
}

/// Returns the offset from a wheel's centre to where it touches a plane, over its radius.
inline Vec3 towardsGround(Vec3 normal, Vec3 axle) {
  const Vec3 inPlane = axle * dot(normal, axle) - normal;
  return inPlane / std::sqrt(std::max(lengthSquared(inPlane), 1e-6F));
}

/// Returns a wheel's state in game units.
WheelState wheelStateOf(const World& world, const VehicleMotion& motion, std::size_t index);

}  // namespace keel::detail
