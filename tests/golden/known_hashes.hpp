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
    {"box2d 2.4.1", Determinism::CrossPlatform, 0xbd15d0310fdd0109, 0x08a314339f312c8a},
    {"box2d 2.4.1", Determinism::SamePlatform, 0xc530f3239236b983, 0xdfb3c40a60493e8d},
    {"box2d3 3.1.1", Determinism::SamePlatform, 0x2fbd465abec3932e, 0xdcf7be767ca80cff},
    {"jolt 5.5.0", Determinism::CrossPlatform, 0xf73f502ee7e00c6e, 0xbcc96f1f5efe09d4},
};

}  // namespace keel::golden
