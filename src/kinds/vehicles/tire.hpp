// One tyre's grip, as a compliance: the speed at which it slides for each unit of its force.
#pragma once

#include <algorithm>
#include <cmath>

#include "kinds/vehicles/records.hpp"

namespace keel::detail {

/// Slip is taken against at least this speed, in metres a second, so a standing tyre is nearly
/// rigid.
inline constexpr float kLeastTravelSpeed = 0.01F;

/// Returns the two slips together, as a multiple of those at which the tyre grips most.
inline float combinedSlip(const WheelSpec& wheel, TirePair slip) {
  const float along = slip.along / wheel.forwardGrip.peak.x;
  const float across = slip.across / wheel.sidewaysGrip.peak.x;
  return std::sqrt(along * along + across * across);
}

/// Returns the slip for each unit of grip, on the straight line from the origin to each curve's
/// value. Both curves are read at the combined slip, so that a tyre has one grip to share.
inline TirePair slipPerGrip(const WheelSpec& wheel, TirePair slip) {
  const float combined = std::clamp(combinedSlip(wheel, slip), 0.01F, 1e6F);
  const auto secantOf = [combined](const SlipCurve& curve) {
    const float at = combined * curve.peak.x;
    return at / std::max(valueOnCurve(curve.points, at), 1e-6F);
  };
  return {secantOf(wheel.forwardGrip), secantOf(wheel.sidewaysGrip)};
}

/// Returns the forward slip at which the tyre is at its peak, given what it is doing sideways.
inline float bestSlip(const WheelSpec& wheel, float sideSlip) {
  constexpr float kLeastLeft = 0.1F;
  const float used = sideSlip / wheel.sidewaysGrip.peak.x;
  return std::min(wheel.forwardGrip.peak.x, 0.9F) *
         std::sqrt(std::max(1 - used * used, kLeastLeft));
}

/// Scales two impulses down to what `grip`, the load's impulse times friction, allows.
inline TirePair withinGrip(const WheelSpec& wheel, TirePair impulse, float grip) {
  if (grip == 0) return {};
  const float along = impulse.along / (grip * wheel.forwardGrip.peak.y);
  const float across = impulse.across / (grip * wheel.sidewaysGrip.peak.y);
  const float squared = along * along + across * across;
  if (squared <= 1) return impulse;
  const float scale = 1 / std::sqrt(squared);
  return {impulse.along * scale, impulse.across * scale};
}

}  // namespace keel::detail
