#include "cli/solvers.hpp"

#include <fmt/core.h>

#include "keel/box2d.hpp"
#include "keel/jolt.hpp"

namespace keel::cli {
namespace {

std::string_view dimensionsOf(EnumSet<Dimension> dimensions) {
  if (!dimensions.contains(Dimension::Three)) return "2D";
  return dimensions.contains(Dimension::Two) ? "2D and 3D" : "3D";
}

}  // namespace

SolverRegistry builtInSolvers() {
  SolverRegistry registry;
#ifdef KEEL_HAS_BOX2D
  registry.add(makeBox2dAdapter);
#endif
#ifdef KEEL_HAS_JOLT
  registry.add(makeJoltAdapter);
#endif
  return registry;
}

std::string describeSolvers() {
  const SolverRegistry registry = builtInSolvers();
  std::string list;
  for (const RegisteredSolver& solver : registry.solvers()) {
    list += fmt::format("{}{} {} ({})", list.empty() ? "" : ", ", solver.name, solver.version,
                        dimensionsOf(solver.capabilities.dimensions));
  }
  return list.empty() ? "none" : list;
}

}  // namespace keel::cli
