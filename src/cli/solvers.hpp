// The solvers that this build of the command has.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "keel/options.hpp"
#include "keel/result.hpp"
#include "keel/solver/adapter.hpp"

namespace keel::cli {

inline constexpr std::string_view kAutoSolver = "auto";

/// The adapter of that name, or for `kAutoSolver` the first that has the dimension.
Result<std::unique_ptr<SolverAdapter>> chooseSolver(std::string_view name, Dimension dimension);

/// Such as "box2d 2.4.1 (2D), jolt 5.5.0 (3D)".
std::string describeSolvers();

}  // namespace keel::cli
