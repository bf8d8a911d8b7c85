// What is behind a Replay: its bytes, and where each step and keyframe is in them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "keel/replay.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {

struct ReplayData {
  static constexpr std::size_t kNoHook = SIZE_MAX;

  struct Step {
    std::span<const std::byte> writes{};
    std::size_t hook{kNoHook};  ///< The index of the step's contact hook in `hooks`.
  };

  struct Keyframe {
    std::size_t position{};
    std::span<const std::byte> contents{};
  };

  std::vector<std::byte> bytes;
  Definitions definitions;
  std::vector<std::string> hooks;
  Snapshot start;
  std::vector<ReplayStep> results;
  std::vector<Step> steps;
  /// The keyframes in ascending position. The first is the start.
  std::vector<Keyframe> keyframes;
  std::span<const std::byte> lastWrites;
  bool complete{};

  /// Decodes a keyframe. Returns an empty snapshot if it is malformed.
  Snapshot read(const Keyframe& keyframe) const;
};

/// What comparing two replays needs of a player.
struct PlayerAccess {
  /// Goes to `position`, and gives the world as it was hashed there. At the end of a replay, that
  /// is before the writes that followed the last step.
  static Result<Snapshot> snapshotAt(ReplayPlayer& player, std::size_t position);
};

}  // namespace keel::detail
