// Reads the first version of the saved state.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "box2d/common/state.hpp"

namespace keel::box2d {

bool isVersion1(std::span<const std::byte> bytes);

/// Rewrites any bytes of version 1 in the current format, for the objects that the adapter holds.
/// It checks only what it relies on, so the result must still be checked.
Result<std::vector<std::byte>> migrateVersion1(const State& state,
                                               std::span<const std::byte> bytes);

}  // namespace keel::box2d
