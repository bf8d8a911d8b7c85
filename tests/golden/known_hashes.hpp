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
    {"box2d 2.4.1", Determinism::CrossPlatform, 0xe7eaf2d2888c5b4c, 0x004bc0ceb60888d3},
    {"box2d 2.4.1", Determinism::SamePlatform, 0x5462ab905f8afa3d, 0x5158fb42caefa3c1},
    {"box2d3 3.1.1", Determinism::SamePlatform, 0xca5b555abe463c8d, 0xbcdaa426cf8f7b33},
    {"jolt 5.5.0", Determinism::CrossPlatform, 0xfe247a75d708a1fb, 0x7330504520d641f7},
};

}  // namespace keel::golden
