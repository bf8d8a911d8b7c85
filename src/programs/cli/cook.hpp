// `keel cook`: does the slow work on a level's meshes once, and writes a scene that loads quickly.
#pragma once

#include <string>

#include "keel/decompose.hpp"
#include "keel/io/gltf.hpp"
#include "keel/solver_registry.hpp"
#include "programs/cli/console.hpp"

namespace keel::cli {

struct CookOptions {
  std::string file, output;
  std::string solver{kAutoSolver};
  DecomposeOptions decompose;
  io::GltfOptions gltf{.keepDynamicMeshes = true};
};

Exit cook(const CookOptions& options);

}  // namespace keel::cli
