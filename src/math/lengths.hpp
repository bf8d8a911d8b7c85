// The lengths of vectors.
#pragma once

#include <cmath>

#include "keel/math.hpp"

namespace keel::detail {

/// Unlike `length`, this overflows above 1e19, and is quick.
inline float sizeOf(Vec3 v) { return std::sqrt(lengthSquared(v)); }

inline Vec3 atMost(Vec3 v, float most) {
  return lengthSquared(v) > most * most ? v * (most / length(v)) : v;
}

}  // namespace keel::detail
