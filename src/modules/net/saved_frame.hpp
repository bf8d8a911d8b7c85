// The world and the game as a frame began, and those as bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "keel/snapshot.hpp"
#include "modules/net/bytes.hpp"
#include "modules/net/identities.hpp"

namespace keel::net::detail {

/// Frames are numbered below this, which at 240 a second takes 100 days.
inline constexpr std::uint64_t kMostFrames = std::uint64_t{1} << 31;

struct SavedFrame {
  std::uint64_t hash() const {
    if (!knownHash) knownHash = hashOf(game, world.stateHash());
    return *knownHash;
  }

  std::uint64_t number{};
  Snapshot world{};
  std::vector<std::byte> game{};
  NewestIds newest{};
  std::uint64_t eventSum{};  ///< The sum of the keys of the events that the frame before emitted.
  std::vector<std::byte> inputs{};  ///< The row that this frame was last simulated with.
  mutable std::optional<std::uint64_t> knownHash{};
};

/// Leaves out of the world whatever is as it was in `level`.
std::vector<std::byte> encodeFrame(const SavedFrame& frame, const Snapshot& level);
std::optional<SavedFrame> decodeFrame(Bytes bytes, const Snapshot& level, Checker& check);

}  // namespace keel::net::detail
