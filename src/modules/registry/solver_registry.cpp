// Compares needs with capabilities, and puts the differences into words.
#include "keel/solver_registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "schema/tables/bodies.hpp"
#include "schema/tables/options.hpp"

namespace keel::detail {

KEEL_ENUM(QueryType, "Raycast", "ShapeCast", "Overlap", "Point");
KEEL_ENUM(Feature, "Sleep", "AxisLocks", "ContactEditing", "SurfaceVelocity", "Threads",
          "JointReactions", "ExactRestore", "ConcavePolygons", "PieceMaterials");
KEEL_ENUM(Tuning, "SleepLinearThreshold", "SleepAngularThreshold", "SleepSeconds",
          "BounceThreshold", "SolverIterations", "RollingFriction", "SpinningFriction",
          "CcdPredictionDistance");

}  // namespace keel::detail

namespace keel {
namespace {

using detail::nameOf;
std::string_view nameOf(ShapeType shape) { return toString(shape); }
std::string_view nameOf(JointType joint) { return toString(joint); }

template <class Enum>
void appendUnmet(EnumSet<Enum> offered, EnumSet<Enum> needed, std::string_view prefix,
                 std::vector<std::string>& unmet) {
  for (int index = 0; !needed.empty(); ++index) {
    const auto member = static_cast<Enum>(index);
    if (needed.contains(member) && !offered.contains(member)) {
      unmet.push_back(fmt::format("{}{}", prefix, nameOf(member)));
    }
    needed.erase(member);
  }
}

std::string joined(const std::vector<std::string>& parts, const char* between, const char* last) {
  std::string text;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (at > 0) text += at + 1 < parts.size() ? between : last;
    text += parts[at];
  }
  return text;
}

// Describes what the solver lacks, or returns an empty string if it meets the needs.
std::string shortfallOf(const RegisteredSolver& solver, const SolverNeeds& needs) {
  const std::vector<std::string> unmet = unmetNeeds(solver.capabilities, needs);
  return unmet.empty() ? "" : "lacks " + joined(unmet, ", ", " and ");
}

Result<const RegisteredSolver*> findFirst(std::span<const RegisteredSolver> solvers,
                                          const SolverNeeds& needs) {
  std::vector<std::string> reasons;
  for (const RegisteredSolver& solver : solvers) {
    const std::string shortfall = shortfallOf(solver, needs);
    if (shortfall.empty()) return &solver;
    reasons.push_back(solver.name + " " + shortfall);
  }
  return Error{ErrorCode::Unsupported,
               "no solver has what is needed: " +
                   (solvers.empty() ? "none is registered" : joined(reasons, "; ", "; "))};
}

std::string_view withoutVersion(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

Result<const RegisteredSolver*> findNamed(std::span<const RegisteredSolver> solvers,
                                          std::string_view name, const SolverNeeds& needs) {
  const bool exact = std::ranges::find(solvers, name, &RegisteredSolver::name) != solvers.end();
  std::vector<std::string> names{fmt::format("\"{}\"", kAutoSolver)};
  for (const RegisteredSolver& solver : solvers) {
    names.push_back(fmt::format("\"{}\"", solver.name));
    if (exact ? solver.name != name : withoutVersion(solver.name) != name) continue;
    const std::string shortfall = shortfallOf(solver, needs);
    if (shortfall.empty()) return &solver;
    return Error{ErrorCode::Unsupported, fmt::format("the solver {} {}", name, shortfall)};
  }
  return Error{ErrorCode::InvalidArgument, fmt::format("the solver's name is \"{}\"; it must be {}",
                                                       name, joined(names, ", ", " or "))};
}

}  // namespace

std::vector<std::string> unmetNeeds(const Capabilities& capabilities, const SolverNeeds& needs) {
  // A missing dimension is reported alone, since a list of its shapes and joints would only bury
  // it.
  if (needs.dimension && !capabilities.dimensions.contains(*needs.dimension)) {
    return {fmt::format("{}D", static_cast<int>(*needs.dimension))};
  }
  std::vector<std::string> unmet;
  if (needs.determinism > capabilities.determinism) {
    unmet.push_back(fmt::format("Determinism::{}", nameOf(needs.determinism)));
  }
  EnumSet<CcdMode> ccdModes = needs.ccdModes;
  ccdModes.erase(CcdMode::Automatic);  // A world never refuses these two modes.
  ccdModes.erase(CcdMode::Disabled);
  appendUnmet(capabilities.shapes, needs.shapes, "", unmet);
  appendUnmet(capabilities.dynamicShapes, needs.dynamicShapes, "a dynamic ", unmet);
  appendUnmet(capabilities.ccdModes, ccdModes, "CcdMode::", unmet);
  appendUnmet(capabilities.queries, needs.queries, "QueryType::", unmet);
  appendUnmet(capabilities.features, needs.features, "Feature::", unmet);
  appendUnmet(capabilities.tuning, needs.tuning, "Tuning::", unmet);
  appendUnmet(withCoreJoints(capabilities).joints, needs.joints, "", unmet);
  return unmet;
}

Result<> SolverRegistry::add(AdapterFactory make) {
  const std::unique_ptr<SolverAdapter> sample = make ? make() : nullptr;
  if (!sample) {
    return Error{ErrorCode::InvalidArgument,
                 "SolverRegistry::add: the factory gives no adapter; it must make one each time"};
  }
  std::string name(sample->name());
  if (name.empty() || name == kAutoSolver ||
      std::ranges::find(solvers_, name, &RegisteredSolver::name) != solvers_.end()) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("SolverRegistry::add: the adapter's name is \"{}\"; it must not be "
                             "empty, \"{}\" or that of another",
                             name, kAutoSolver)};
  }
  solvers_.push_back(
      {std::move(name), std::string(sample->version()), sample->capabilities(), std::move(make)});
  return {};
}

Result<SolverChoice> SolverRegistry::choose(std::string_view name, const SolverNeeds& needs) const {
  const bool automatic = name == kAutoSolver;
  const auto found = automatic ? findFirst(solvers_, needs) : findNamed(solvers_, name, needs);
  if (!found) return found.error();
  const RegisteredSolver& chosen = **found;

  SolverChoice choice{chosen.make()};
  if (!choice.adapter) {
    return Error{ErrorCode::SolverFailed,
                 fmt::format("the factory of the solver {} gave no adapter", chosen.name)};
  }
  for (const RegisteredSolver& other : solvers_) {
    if (&other == &chosen) continue;
    std::string reason = automatic ? shortfallOf(other, needs) : "was not the one named";
    if (reason.empty()) reason = "would do, but comes after " + chosen.name;
    choice.passedOver.push_back({other.name, std::move(reason)});
  }
  return choice;
}

}  // namespace keel
