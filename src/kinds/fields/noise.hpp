// Value noise in space and time. It uses only integers and basic arithmetic, so it is the same
// everywhere.
#pragma once

#include <array>
#include <cstdint>

#include "keel/math.hpp"

namespace keel::detail {

/// Returns a noise vector. Each axis is from -1 to 1, and changes smoothly over about one unit of
/// `at`.
Vec3 noise(std::uint64_t seed, const std::array<double, 4>& at);

}  // namespace keel::detail
