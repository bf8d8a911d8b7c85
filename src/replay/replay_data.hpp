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
    std::size_t hook{kNoHook};  ///< In `hooks`.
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
  std::vector<Keyframe> keyframes;  ///< In ascending position, from the start.
  std::span<const std::byte> lastWrites;
  bool complete{};

  /// Empty if it is malformed.
  Snapshot read(const Keyframe& keyframe) const;
};

}  // namespace keel::detail
