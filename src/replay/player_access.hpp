// What comparing two replays needs of a player.
#pragma once

#include <cstddef>

#include "keel/replay.hpp"

namespace keel::detail {

struct PlayerAccess {
  /// Goes to `position`, and gives the world as it was hashed there. At the end of a replay, that
  /// is before the writes that followed the last step.
  static Result<Snapshot> snapshotAt(ReplayPlayer& player, std::size_t position);
};

}  // namespace keel::detail
