// `keel diff`: lists what differs between two snapshots, replays or scenes.
#pragma once

#include <string>

#include "keel/difference.hpp"
#include "programs/cli/console.hpp"

namespace keel::cli {

struct DiffOptions {
  std::string first{}, second{};
  DifferenceOptions comparing{};
  bool json{};
};

Exit diff(const DiffOptions& options);

}  // namespace keel::cli
