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
    {"box2d 2.4.1", Determinism::CrossPlatform, 0x52ac926cf3364d94, 0x5ee45150ac147299},
    {"box2d 2.4.1", Determinism::SamePlatform, 0xb6393ee6bdcf2ba6, 0x28b4cd1d48b1ac9b},
    {"box2d3 3.1.1", Determinism::SamePlatform, 0x10ce8c31cd2d7bf5, 0x90843e47cb1a3fd0},
    {"jolt 5.5.0", Determinism::CrossPlatform, 0x48f11de44877abc2, 0x7a72c0452619486a},
};

}  // namespace keel::golden
