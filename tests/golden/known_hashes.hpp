// What the golden game gives. A change to what Keel computes changes these hashes, and stops older
// replays from verifying: make it on purpose. `keel_golden` prints the row that it found.
#pragma once

#include <cstdint>
#include <string_view>

#include "keel/options.hpp"

namespace keel::golden {

struct KnownHashes {
  std::string_view solver;  ///< Its name and version.
  Determinism tier;
  std::uint64_t seen;

  /// Of the bytes of a snapshot. Platforms that write the same bytes, and each go on exactly from
  /// their own, go on exactly from each other's.
  std::uint64_t snapshot;
};

// A `SamePlatform` row is that of x86-64 with glibc.
inline constexpr KnownHashes kKnownHashes[] = {
    {"box2d 2.4.1", Determinism::CrossPlatform, 0xa79674cd95062e29, 0xa0f4a67f0a79ec28},
    {"box2d 2.4.1", Determinism::SamePlatform, 0x4c9b7717a0b187d0, 0x61ad4fce02c7ac6c},
    {"box2d3 3.1.1", Determinism::SamePlatform, 0xf0bce80dd394ccfa, 0x5905891271c83291},
    {"jolt 5.5.0", Determinism::CrossPlatform, 0xfaf9a57008781f5a, 0xbc7fc3129c0e72ad},
};

}  // namespace keel::golden
