// The solvers that this build of the command has.
#pragma once

#include <string>
#include <string_view>

#include "keel/io/scene.hpp"
#include "keel/snapshot.hpp"
#include "keel/solver_registry.hpp"

namespace keel::cli {

SolverRegistry builtInSolvers();

Result<SolverChoice> chooseSolver(std::string_view name, const io::Scene& scene);

/// Returns the named solver's factory. `kAutoSolver` picks the solver that took the snapshot, or
/// else any of its dimension.
Result<AdapterFactory> solverFor(const Snapshot& snapshot, std::string_view name);

/// Lists the built-in solvers, such as "box2d 2.4.1 (2D), jolt 5.5.0 (3D)".
std::string describeSolvers();

}  // namespace keel::cli
