#include "cli/solvers.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "keel/box2d.hpp"
#include "keel/jolt.hpp"

namespace keel::cli {
namespace {

// In the order of preference.
std::vector<std::unique_ptr<SolverAdapter>> makeAdapters() {
  std::vector<std::unique_ptr<SolverAdapter>> adapters;
#ifdef KEEL_HAS_BOX2D
  adapters.push_back(makeBox2dAdapter());
#endif
#ifdef KEEL_HAS_JOLT
  adapters.push_back(makeJoltAdapter());
#endif
  return adapters;
}

std::string_view dimensionsOf(const SolverAdapter& adapter) {
  const EnumSet<Dimension> dimensions = adapter.capabilities().dimensions;
  if (!dimensions.contains(Dimension::Three)) return "2D";
  return dimensions.contains(Dimension::Two) ? "2D and 3D" : "3D";
}

}  // namespace

Result<std::unique_ptr<SolverAdapter>> chooseSolver(std::string_view name, Dimension dimension) {
  const int number = static_cast<int>(dimension);
  for (std::unique_ptr<SolverAdapter>& adapter : makeAdapters()) {
    const bool named = adapter->name() == name;
    const bool fits = adapter->capabilities().dimensions.contains(dimension);
    if (fits && (named || name == kAutoSolver)) return std::move(adapter);
    if (named) {
      return Error{ErrorCode::Unsupported, fmt::format("the scene is {}D, and {} simulates only {}",
                                                       number, name, dimensionsOf(*adapter))};
    }
  }
  if (name != kAutoSolver) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("--solver is \"{}\"; it must be {} or a solver in this build: {}",
                             name, kAutoSolver, describeSolvers())};
  }
  return Error{ErrorCode::Unsupported,
               fmt::format("the scene is {0}D, and this build has no {0}D solver. Install {1} and "
                           "build Keel again",
                           number, dimension == Dimension::Two ? "Box2D" : "Jolt")};
}

std::string describeSolvers() {
  std::string list;
  for (const std::unique_ptr<SolverAdapter>& adapter : makeAdapters()) {
    list += fmt::format("{}{} {} ({})", list.empty() ? "" : ", ", adapter->name(),
                        adapter->version(), dimensionsOf(*adapter));
  }
  return list.empty() ? "none" : list;
}

}  // namespace keel::cli
