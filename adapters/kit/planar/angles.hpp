// Angles and rotations in the plane.
#pragma once

#include <cmath>
#include <numbers>

#include "keel/joint_desc.hpp"
#include "keel/math.hpp"

namespace keel::planar {

inline constexpr double kTurn = 2 * std::numbers::pi;

/// Returns the rotation about Z, with `w >= 0`. The half-angle formulas need no trigonometry; each
/// is used where it is precise.
inline Quat toQuat(float cos, float sin) {
  const float larger = std::sqrt((1 + std::abs(cos)) / 2);
  const float smaller = sin / (2 * larger);
  if (cos >= 0) return {0, 0, smaller, larger};
  return {0, 0, std::copysign(larger, sin), std::abs(smaller)};
}

/// Returns the limits moved by whole turns to lie nearest 0, where a float is precise.
inline Limits unwound(Limits limits) {
  const double turns = kTurn * std::round((double{limits.min} + limits.max) / 2 / kTurn);
  return {static_cast<float>(limits.min - turns), static_cast<float>(limits.max - turns)};
}

}  // namespace keel::planar
