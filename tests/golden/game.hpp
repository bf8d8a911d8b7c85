// The golden game: the seeded game of the conformance kit, with its joints, characters and fields,
// on a terrain that is dug into, with water and carts, with queries that steer it, and with
// mispredictions that are rolled back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "keel/keel.hpp"
#include "keel/solver/adapter.hpp"

namespace keel::golden {

struct Outcome {
  std::uint64_t seen{};      ///< A hash of every step's state, and of what every query returned.
  std::uint64_t endState{};  ///< The last step's `stateHash`.
  std::vector<std::byte> midway;  ///< A snapshot from the middle of the game.
};

/// Fails if a step does, or if the game no longer does all that it is meant to.
Result<Outcome> play(const AdapterFactory& make);

/// Plays the second half in a new world, and returns its last `stateHash`. Needs exact restore.
Result<std::uint64_t> resume(const AdapterFactory& make, std::span<const std::byte> midway);

/// FNV-1a, continued from `hash`.
std::uint64_t mix(std::uint64_t hash, std::span<const std::byte> bytes);

}  // namespace keel::golden
