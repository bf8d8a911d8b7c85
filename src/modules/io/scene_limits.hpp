// What `limits::kInProportion` means in `ReadOptions`. The reader holds a file to these allowances,
// and the writer keeps within them.
#pragma once

#include <cstdint>

#include "keel/io/scene_file.hpp"
#include "schema/tables/shapes.hpp"
#include "support/allowance.hpp"

namespace keel::io::detail {

using keel::detail::Allowance;
using keel::detail::kPointAllowance;
using keel::detail::pointsPerUse;

/// Offsets into a parsed text have 32 bits.
inline constexpr std::size_t kMaxSceneBytes = UINT32_MAX;

inline constexpr Allowance kByteAllowance{.least = 256 << 20, .items = 1, .bytes = 1};
inline constexpr Allowance kObjectAllowance{.least = 4'000'000, .items = 1, .bytes = 24};

/// The writer spends at least three bytes on a value, as in "0, ".
inline constexpr Allowance kValueAllowance{.least = 32'000'000, .items = 1, .bytes = 3};

/// Returns the options with a number for every limit, for a text of `size` bytes.
inline ReadOptions limitsFor(ReadOptions options, std::uint64_t size) {
  options.maxBytes = std::min(kByteAllowance.resolve(options.maxBytes, size), kMaxSceneBytes);
  options.maxValues = kValueAllowance.resolve(options.maxValues, size);
  options.maxObjects = kObjectAllowance.resolve(options.maxObjects, size);
  options.maxPoints = kPointAllowance.resolve(options.maxPoints, size);
  return options;
}

/// Keel writes no glTF, so the limits on it do not grow with the file.
inline ReadOptions gltfLimitsFor(const ReadOptions& options) { return limitsFor(options, 0); }

}  // namespace keel::io::detail
