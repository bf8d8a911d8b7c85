#include "decimals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace keel::detail::panel {

float shortestNear(double value, double tolerance) {
  constexpr int kMostDecimals = 12;
  double scale = 1;
  for (int decimals = 0; decimals <= kMostDecimals; ++decimals, scale *= 10) {
    const double rounded = std::round(value * scale) / scale + 0.0;  // which turns -0 into 0
    if (std::abs(rounded - value) <= tolerance) return static_cast<float>(rounded);
  }
  return static_cast<float>(value);
}

float withoutNoise(float value, float largest) {
  constexpr double kNoise = 2 * std::numeric_limits<float>::epsilon();
  return shortestNear(value, kNoise * std::max(std::abs(value), std::abs(largest)));
}

Vec3 withoutNoise(Vec3 value, float largest) {
  return {withoutNoise(value.x, largest), withoutNoise(value.y, largest),
          withoutNoise(value.z, largest)};
}

float decimalSum(float a, float b) {
  return b == 0 ? a : withoutNoise(a + b, std::max(std::abs(a), std::abs(b)));
}

Vec3 decimalSum(Vec3 a, Vec3 b) {
  return {decimalSum(a.x, b.x), decimalSum(a.y, b.y), decimalSum(a.z, b.z)};
}

}  // namespace keel::detail::panel
