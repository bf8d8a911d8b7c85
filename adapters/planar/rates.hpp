// Box2D limits a speed only once it has worked it out, by which time a huge push on a tiny mass has
// overflowed.
#pragma once

#include <algorithm>

#include "keel/math.hpp"

namespace keel::planar {

/// A velocity, or a push on the given mass or inertia, cut to far more than Box2D lets through.
inline Vec3 bounded(Vec3 value, float inertia = 1) {
  constexpr float kMaxRate = 1e12F;  // in m/s or rad/s, or either per second
  const float bound = kMaxRate * inertia;
  return {std::clamp(value.x, -bound, bound), std::clamp(value.y, -bound, bound),
          std::clamp(value.z, -bound, bound)};
}

}  // namespace keel::planar
