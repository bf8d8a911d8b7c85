// How much a file may ask its reader to build.
//
// A file stores a shape once however many colliders use it, so a small file could ask for a vast
// world. A reader therefore allows an amount in proportion to the file's size. A writer whose world
// needs more than that pads its file, so what Keel wrote is never refused.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "keel/limits.hpp"

namespace keel::detail {

/// Any file may ask for `least` items, and a large one for `items` in every `bytes` bytes.
struct Allowance {
  std::uint64_t least{}, items{}, bytes{};

  /// Returns `limit`, unless it is `limits::kInProportion`, and then what a file of `size` bytes
  /// may ask for.
  constexpr std::size_t resolve(std::size_t limit, std::uint64_t size) const {
    if (limit != limits::kInProportion) return limit;
    const std::uint64_t allowed = std::max(least, size * items / bytes);
    return static_cast<std::size_t>(std::min<std::uint64_t>(allowed, SIZE_MAX));
  }

  /// Returns how many bytes a file of `size` bytes must gain before it may ask for `count` items.
  constexpr std::uint64_t paddingFor(std::uint64_t count, std::uint64_t size) const {
    const std::uint64_t needed = count <= least ? 0 : (count * bytes + items - 1) / items;
    return needed - std::min(needed, size);
  }
};

/// The points of the hulls and 2D outlines that are built from a file.
inline constexpr Allowance kPointAllowance{.least = 4'000'000, .items = 16, .bytes = 1};

}  // namespace keel::detail
