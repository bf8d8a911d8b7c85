// One of Jolt's manifolds, kept from the moment that it was found until the step is reported.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "jolt/common/solver.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel::jolt {

/// Everything is in world space, and from before the solve.
struct Contact {
  struct Point {
    Vec3 onA;
    float separation;
    float closingSpeed;
    float estimate;  ///< The estimated impulse. Set only once `estimated` is.
  };

  std::span<Point> points() { return {storage.data(), count}; }

  ColliderId a, b;
  JPH::SubShapeIDPair key;  ///< The two bodies, and the piece of each.
  Vec3 centerA, centerB;    ///< The bodies' centres of mass.
  Vec3 normal;              ///< The normal, from `a` to `b`.
  float restitution{};
  std::uint8_t count{};
  bool touches{};  ///< Otherwise it pushes only if something else closes its gap in this step.
  bool estimated{};
  std::array<Point, 4> storage;
};

}  // namespace keel::jolt
