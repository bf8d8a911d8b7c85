// The hash of a world's portable state.
//
// It is a hash of sums. Tables keep theirs as records are edited, and pair sets as pairs come and
// go, so only what is active or pending is read afresh. Replays store it, so a change to what it
// covers is a new version of their format.
#pragma once

#include <cstdint>

#include "core/world.hpp"

namespace keel::detail {

/// Hashes the records that were edited since the last time.
void rehashTables(World& world);

/// The tables' hashes must be up to date.
std::uint64_t hashOf(const State& state);

/// For `PhysicsWorld::stateHash`.
std::uint64_t askStateHash(World& world);

/// For `PhysicsWorld::checksum`, which covers only motion.
std::uint32_t checksumOf(const State& state);

}  // namespace keel::detail
