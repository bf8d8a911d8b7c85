// How a 3D body's velocities answer an impulse.
#pragma once

#include <array>

#include "kit/spatial/vector3.hpp"

namespace keel::kit {

/// A body's inverse mass and inertia in world space. They are zero along a locked axis, and all
/// zero for a body that is not dynamic.
struct InverseMass {
  Vec3f linear{};                  ///< The inverse mass along each axis.
  std::array<Vec3f, 3> inertia{};  ///< The columns of the inverse inertia tensor.

  /// The angular velocity that an angular impulse adds.
  Vec3f spinFrom(Vec3f impulse) const {
    return inertia[0] * impulse.x + inertia[1] * impulse.y + inertia[2] * impulse.z;
  }
};

}  // namespace keel::kit
