// A replay's writes as bytes: each is an operation's tag and its tabled fields.
#pragma once

#include <cstddef>
#include <span>

#include "keel/replay.hpp"
#include "replay/replay_reader.hpp"

namespace keel::detail {

/// The tag of a restore. Its options follow, then whether the snapshot is stored as changes from
/// the base keyframe, and then the snapshot.
inline constexpr std::uint8_t kRestoreTag = 0;

// `maxPoints` guards against a file, and a recorded restore has already passed it.
KEEL_TABLE(RestoreOptions, KEEL_ROW(mode), KEEL_ROW(rewindIds));

/// What playing writes needs beside their bytes.
struct WriteContext {
  ReplayReader& reader;
  const ReplayPlace& place;  ///< The place that follows the writes.
  bool restoresExactly{};    ///< If false, every restore is portable.
};

/// Makes the writes, and refuses through `check` if they are malformed. One that the world refuses,
/// as it may once it has diverged, is reported and passed over.
void playWrites(PhysicsWorld& world, std::span<const std::byte> writes, const WriteContext& context,
                Checker& check);

}  // namespace keel::detail
