// Projection onto an intersection of half spaces, which both sliding and depenetration use.
#pragma once

#include <optional>
#include <span>

#include "kinds/characters/touch.hpp"

namespace keel::detail {

/// The vector nearest to `wanted` that lies in every half space, or nothing if they share none.
std::optional<Vec3> nearestWithin(std::span<const HalfSpace> bounds, Vec3 wanted);

/// Returns the horizontal part of `v`.
constexpr Vec3 horizontal(Vec3 v) { return {v.x, 0, v.z}; }

}  // namespace keel::detail
