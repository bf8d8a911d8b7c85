// The hash of a world's portable state.
//
// The state hash is a hash of sums. Tables keep theirs as records are edited, and pair sets as
// pairs come and go, so only what is active or pending is read afresh. Replays store it, so a
// change to what it covers is a new version of their format.
#pragma once

#include <cstdint>

#include "core/world.hpp"

namespace keel::detail {

/// Hashes the records that were edited since the last call.
void rehashTables(World& world);

/// `rehashTables` must have run since the state was last edited.
std::uint64_t hashOf(const State& state);

}  // namespace keel::detail
