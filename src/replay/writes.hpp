// A replay's writes as bytes: each is an operation's tag and its tabled fields.
#pragma once

#include <cstddef>
#include <span>

#include "keel/replay.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {

/// The tag of a restore, which is followed by its options and the snapshot's contents.
inline constexpr std::uint8_t kRestoreTag = 0;

// `maxPoints` guards against a file, and a recorded restore has already passed it.
KEEL_TABLE(RestoreOptions, KEEL_ROW(mode), KEEL_ROW(rewindIds));
KEEL_TABLE(ReplayStep, KEEL_ROW(stepCount), KEEL_ROW(stateHash), KEEL_ROW(geometryRevision),
           KEEL_ROW(dt));

/// Makes the writes, and returns whether they were well formed. One that the world refuses, as it
/// may once it has diverged, is reported and passed over. Restores are portable unless `exact`.
bool playWrites(PhysicsWorld& world, std::span<const std::byte> writes,
                const Definitions& definitions, bool exact);

}  // namespace keel::detail
