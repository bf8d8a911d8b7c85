// `keel replay`, and opening a recording to play it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "keel/replay.hpp"
#include "programs/cli/console.hpp"
#include "programs/cli/opening.hpp"

namespace keel::cli {

struct PlayOptions {
  std::string file{};
  std::optional<std::uint64_t> to{};  ///< A step count. Omitted: the end.
  std::string save{};
  std::string solver{kAutoSolver};
  int threads{1};
  bool json{}, events{};
};

Exit replay(const PlayOptions& options);

Result<ReplayPlayer> playerFor(const Replay& recording, const std::string& file,
                               std::string_view solver = kAutoSolver, int threads = 1);

/// Returns the last position in the replay at which the world's step count was `step`.
Result<std::size_t> positionOfStep(const Replay& recording, std::uint64_t step,
                                   const std::string& file);

/// Warns if the replay was cut short, or cannot be played exactly.
void warnOfLimits(ReplayPlayer& player);

}  // namespace keel::cli
