// `keel run`: simulates a scene file or a snapshot, and prints where it ended.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "keel/io/gltf.hpp"
#include "programs/cli/console.hpp"
#include "programs/cli/opening.hpp"

namespace keel::cli {

struct RunOptions {
  std::string file{};                    ///< May be empty if `load` is not.
  std::optional<std::uint64_t> steps{};  ///< Omitted: to the script's last, or else 600.
  float dt{1.0F / 60};
  std::string solver{kAutoSolver};
  std::optional<int> threads{};  ///< Omitted: the scene's.
  bool json{}, events{};
  std::string input{}, junit{};
  std::string load{}, save{}, record{}, svg{};
  bool portable{};
  io::GltfOptions gltf{};
};

Exit run(const RunOptions& options);

}  // namespace keel::cli
