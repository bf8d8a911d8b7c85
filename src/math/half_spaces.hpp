// Projection onto an intersection of half spaces, which both sliding and depenetration use.
#pragma once

#include <optional>
#include <span>

#include "keel/math.hpp"

namespace keel::detail {

/// The vectors `v` for which `dot(v, normal) >= least`.
struct HalfSpace {
  Vec3 normal{};
  float least{};
};

/// The vector nearest to `wanted` that lies in every half space, or nothing if they share none.
std::optional<Vec3> nearestWithin(std::span<const HalfSpace> bounds, Vec3 wanted);

}  // namespace keel::detail
