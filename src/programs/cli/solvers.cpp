// The solvers that this build of the command has.
#include "programs/cli/opening.hpp"

#include <fmt/format.h>
#include <algorithm>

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

// If no solver has all that the scene needs, any solver of the scene's dimension is chosen and left
// to refuse it, since a world's error gives the path to the value at fault.
Result<SolverChoice> chooseSolver(std::string_view name, const io::Scene& scene) {
  const SolverRegistry registry = builtInSolvers();
  Result<SolverChoice> choice = registry.choose(name, io::needsOf(scene));
  if (choice) return choice;
  choice = registry.choose(name, {scene.options.dimension, Determinism::Off});
  if (choice || name != kAutoSolver) return choice;
  return Error{choice.error().code,
               fmt::format("{}. Install {} and build Keel again", choice.error().message,
                           scene.options.dimension == Dimension::Two ? "Box2D" : "Jolt")};
}

Result<AdapterFactory> solverFor(const Snapshot& snapshot, std::string_view name) {
  const SolverRegistry registry = builtInSolvers();
  const auto named = [solvers = registry.solvers()](std::string_view wanted) {
    const auto found = std::ranges::find(solvers, wanted, &RegisteredSolver::name);
    return found != solvers.end() ? found->make : AdapterFactory();
  };
  if (name == kAutoSolver && named(snapshot.adapterName())) name = snapshot.adapterName();
  const Result<SolverChoice> choice =
      registry.choose(name, {snapshot.options().dimension, Determinism::Off});
  if (!choice) return choice.error();
  return named(choice->adapter->name());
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
