// Hashes that are summed, so that a set's hash is independent of order and can be updated
// incrementally.
#pragma once

#include <cstdint>

namespace keel::detail {

/// Mixes two words into one well-distributed hash, with the finaliser of SplitMix64.
constexpr std::uint64_t mixed(std::uint64_t first, std::uint64_t second) {
  const auto finalise = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  };
  return finalise(finalise(first + 0x9E3779B97F4A7C15) + second);
}

}  // namespace keel::detail
