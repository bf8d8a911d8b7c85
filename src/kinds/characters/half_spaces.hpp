// The one piece of geometry behind both sliding and leaving an overlap.
#pragma once

#include <optional>
#include <span>

#include "kinds/characters/touch.hpp"

namespace keel::detail {

/// The vector nearest to `wanted` that lies in every half space, or nothing if they share none.
std::optional<Vec3> nearestWithin(std::span<const HalfSpace> bounds, Vec3 wanted);

/// Without its vertical part.
constexpr Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

}  // namespace keel::detail
