// The solvers that this build of the command has.
#pragma once

#include <string>

#include "keel/solver_registry.hpp"

namespace keel::cli {

SolverRegistry builtInSolvers();

/// Such as "box2d 2.4.1 (2D), jolt 5.5.0 (3D)".
std::string describeSolvers();

}  // namespace keel::cli
