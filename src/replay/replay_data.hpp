// What is behind a Replay: the source of its bytes, its start, and places to read on from. None of
// it grows with the number of steps, until the game asks for `Replay::steps`.
#pragma once

#include <cstddef>
#include <mutex>
#include <string>

#include "keel/replay.hpp"
#include "replay/cursor.hpp"
#include "replay/keyframes.hpp"
#include "replay/place_index.hpp"

namespace keel::detail {

struct ReplayData {
  ReplayCursor cursorAt(const ReplayPlace& place) const {
    return {bytes, definitions.version, place};
  }

  SharedSource bytes;
  Definitions definitions;  ///< Every law's name, and the shapes that are defined before the start.
  Vector<std::string> hooks;
  Snapshot start;
  PlaceIndex places;  ///< The first is just after the start.
  std::size_t length{};
  bool complete{};

  mutable std::once_flag listedSteps;
  mutable Vector<ReplayStep> steps;
};

/// What comparing two replays needs of a player.
struct PlayerAccess {
  /// Goes to `position`, and gives the world as it was hashed there. At the end of a replay, that
  /// is before the writes that followed the last step.
  static Result<Snapshot> snapshotAt(ReplayPlayer& player, std::size_t position);
};

}  // namespace keel::detail
