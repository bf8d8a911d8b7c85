// Each function sums a Taylor series in doubles, with only the operations that IEEE 754 rounds the
// same way everywhere, and then rounds once to a float. A change to any constant or to the order of
// a sum changes every simulation.
#include "keel/portable_math.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace keel::portable {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

// Processors disagree on the sign of a NaN that they make.
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

/// An angle, as whole quarter turns and a rest of at most an eighth of a turn.
struct Reduced {
  std::uint32_t quarters;
  double rest;
};

Reduced reduce(double radians) {
  // A quarter turn in two parts. The first has 33 bits, so its product with the count is exact.
  constexpr double kQuarterHead = 0x1.921fb544p+0;
  constexpr double kQuarterTail = 0x1.0b4611a626331p-34;
  constexpr double kLargest = 0x1p20;
  if (radians < -kLargest || radians > kLargest) radians = std::fmod(radians, 2 * kHalfTurn);

  const auto quarters =
      static_cast<std::int32_t>(radians * (2 / kHalfTurn) + (radians < 0 ? -0.5 : 0.5));
  return {static_cast<std::uint32_t>(quarters),
          (radians - quarters * kQuarterHead) - quarters * kQuarterTail};
}

// The terms are paired, so that a processor can work on several at once.
double sineOfRest(double x) {
  const double x2 = x * x;
  const double x4 = x2 * x2;
  return x * ((1 - x2 * (1.0 / 6)) + x4 * ((1.0 / 120 - x2 * (1.0 / 5040)) +
                                           x4 * (1.0 / 362'880 - x2 * (1.0 / 39'916'800))));
}

double cosineOfRest(double x) {
  const double x2 = x * x;
  const double x4 = x2 * x2;
  const double last = 1.0 / 40'320 - x2 * (1.0 / 3'628'800) + x4 * (1.0 / 479'001'600);
  return (1 - x2 * 0.5) + x4 * ((1.0 / 24 - x2 * (1.0 / 720)) + x4 * last);
}

double sineOf(std::uint32_t quarters, double rest) {
  const double size = quarters % 2 == 0 ? sineOfRest(rest) : cosineOfRest(rest);
  return quarters % 4 < 2 ? size : -size;
}

// For a slope from 0 to 1. The series is taken from the nearest quarter.
double angleOfSlope(double slope) {
  constexpr double kAngleOfQuarters[] = {0, 0x1.f5b75f92c80ddp-3, 0x1.dac670561bb4fp-2,
                                         0x1.4978fa3269ee1p-1, kHalfTurn / 4};
  const int quarters = (static_cast<int>(slope * 8) + 1) / 2;
  const double near = quarters * 0.25;
  const double x = (slope - near) / (1 + slope * near);
  const double x2 = x * x;
  const double x4 = x2 * x2;
  return kAngleOfQuarters[quarters] +
         x * ((1 - x2 * (1.0 / 3)) +
              x4 * ((1.0 / 5 - x2 * (1.0 / 7)) + x4 * (1.0 / 9 - x2 * (1.0 / 11))));
}

float angleOf(double y, double x) {
  if (std::isnan(y) || std::isnan(x)) return kNotANumber;
  const double rise = std::abs(y);
  const double run = std::abs(x);
  double angle = 0;
  if (rise > run) {
    angle = kHalfTurn / 2 - angleOfSlope(run / rise);
  } else if (rise > 0) {
    angle = angleOfSlope(rise == run ? 1 : rise / run);  // two infinities have no quotient
  }
  return static_cast<float>(std::copysign(std::signbit(x) ? kHalfTurn - angle : angle, y));
}

// The cosine for a sine, or the sine for a cosine.
double complementOf(double side) { return std::sqrt((1 - side) * (1 + side)); }

}  // namespace

float sin(float radians) {
  if (!std::isfinite(radians)) return kNotANumber;
  const auto [quarters, rest] = reduce(radians);
  return static_cast<float>(sineOf(quarters, rest));
}

float cos(float radians) {
  if (!std::isfinite(radians)) return kNotANumber;
  const auto [quarters, rest] = reduce(radians);
  return static_cast<float>(sineOf(quarters + 1, rest));
}

float tan(float radians) {
  if (!std::isfinite(radians)) return kNotANumber;
  const auto [quarters, rest] = reduce(radians);
  return static_cast<float>(sineOf(quarters, rest) / sineOf(quarters + 1, rest));
}

float asin(float sine) {
  return std::abs(sine) <= 1 ? angleOf(sine, complementOf(sine)) : kNotANumber;
}

float acos(float cosine) {
  return std::abs(cosine) <= 1 ? angleOf(complementOf(cosine), cosine) : kNotANumber;
}

float atan(float slope) { return angleOf(slope, 1); }

float atan2(float y, float x) { return angleOf(y, x); }

}  // namespace keel::portable
