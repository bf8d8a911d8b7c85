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
    {"box2d 2.4.1", Determinism::CrossPlatform, 0xe8c53df5e2b947a1, 0x61227c658d35d08a},
    {"box2d 2.4.1", Determinism::SamePlatform, 0x73fc9668a89f2258, 0x9b99490c21c5055d},
    {"box2d3 3.1.1", Determinism::SamePlatform, 0xc8e1bec4a42b169b, 0x6a3c7f8c347ac49e},
    {"jolt 5.5.0", Determinism::CrossPlatform, 0xc35801dc7a5eba3e, 0x7ab70c8e4eb82806},
};

}  // namespace keel::golden
