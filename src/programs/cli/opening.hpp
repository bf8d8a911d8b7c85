// What the programs need to open their files: a scene, a solver for it, and outputs that are safe.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "keel/io/gltf.hpp"
#include "keel/io/scene.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"
#include "keel/solver_registry.hpp"
#include "keel/world.hpp"

namespace keel::cli {

struct Level {
  io::Scene scene;
  /// Messages that start with the file's name. A long list is truncated.
  std::vector<std::string> warnings;
};

/// Reads a glTF file or a JSON scene, chosen by the file's name.
Result<Level> readLevel(const io::Path& file, const io::GltfOptions& gltf);

/// Creates a world with `options` on the named solver, and adds the level to it. `file` is for
/// messages.
Result<PhysicsWorld> buildLevel(const io::Scene& scene, std::string_view solver,
                                const WorldOptions& options, const std::string& file);

/// The same with the scene's own options, and no diagnostics.
Result<PhysicsWorld> buildQuietly(const io::Scene& scene, std::string_view solver,
                                  const std::string& file);

SolverRegistry builtInSolvers();

Result<SolverChoice> chooseSolver(std::string_view name, const io::Scene& scene);

/// Returns the named solver's factory. `kAutoSolver` picks the solver that took the snapshot, or
/// else any of its dimension.
Result<AdapterFactory> solverFor(const Snapshot& snapshot, std::string_view name);

/// Lists the built-in solvers, such as "box2d 2.4.1 (2D), jolt 5.5.0 (3D)".
std::string describeSolvers();

struct NamedFile {
  std::string_view argument;
  std::string_view path;  ///< Empty if the argument was not given.
};

/// Refuses an output that is a folder, is in a folder that does not exist, or is the same file as
/// an input or another output.
Result<> checkOutputs(std::initializer_list<NamedFile> inputs,
                      std::initializer_list<NamedFile> outputs);

}  // namespace keel::cli
