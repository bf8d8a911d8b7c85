// Keeps the numbers that dragging makes as short as people would type them.
#pragma once

#include "keel/math.hpp"

namespace keel::detail::panel {

/// Returns the decimal with the fewest digits that is within `tolerance` of `value`.
float shortestNear(double value, double tolerance);

/// Adds as on paper, so that 0.1 and 0.6 make 0.7. Adding 0 keeps every bit.
float decimalSum(float a, float b);
Vec3 decimalSum(Vec3 a, Vec3 b);

/// Rounds off the last digits, which are only the noise of arithmetic on numbers up to `largest`.
float withoutNoise(float value, float largest);
Vec3 withoutNoise(Vec3 value, float largest);

}  // namespace keel::detail::panel
