// `keel replay` and `keel diff`: what the command does with recordings and snapshots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "programs/cli/console.hpp"
#include "programs/cli/opening.hpp"

namespace keel::cli {

struct PlayOptions {
  std::string file{};
  std::optional<std::uint64_t> to{};  ///< A step count. Omitted: the end.
  std::string save{};
  std::string solver{kAutoSolver};
  int threads{1};
  bool json{};
};

struct DiffOptions {
  std::string first{}, second{};
  bool json{};
};

Exit replay(const PlayOptions& options);
Exit diff(const DiffOptions& options);

}  // namespace keel::cli
