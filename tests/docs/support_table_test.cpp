// The manual's table of what each adapter supports says what the adapters declare.
#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "conformance/fixture.hpp"
#include "keel/solver_registry.hpp"

namespace keel::conformance {
namespace {

// From a capability's name to its cell. One that an adapter lacks is absent.
using Column = std::map<std::string, std::string>;

// The texts that stand between separators.
std::vector<std::string> partsOf(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Column documentedColumn(std::string_view adapter) {
  std::ifstream page(KEEL_DOCS "/adapters.md");
  std::string line;
  while (std::getline(page, line) && !line.starts_with("| Capability |")) continue;
  const std::vector<std::string> heads = partsOf(line, '|');
  const auto head = std::ranges::find(heads, std::string(" ").append(adapter).append(" "));

  Column column;
  while (head != heads.end() && std::getline(page, line) && line.starts_with('|')) {
    const std::vector<std::string> cells = partsOf(line, '|');
    const std::string& cell = cells.at(static_cast<std::size_t>(head - heads.begin()));
    if (cell == " no ") continue;

    // In "`Feature::Sleep`, `Threads`", the first name's scope serves the rest.
    const std::vector<std::string> names = partsOf(cells.at(1), '`');
    for (std::size_t at = 1; at < names.size(); at += 2) {
      const std::string scope = at == 1 ? "" : names[1].substr(0, names[1].rfind(':') + 1);
      column[scope + names[at]] = cell.substr(1, cell.size() - 2);
    }
  }
  return column;
}

std::string cellOf(float value) {
  std::ostringstream text;
  text.precision(4);
  text << value;
  return value == kInfinity ? "none" : text.str();
}

std::string cellOf(Impulses source) { return source == Impulses::Solved ? "solved" : "estimated"; }

// What a solver that can do nothing would lack is the list of those members' names.
void mark(Column& column, const SolverNeeds& members, const char* cell) {
  for (const std::string& name : unmetNeeds({.determinism = members.determinism}, members)) {
    column[name] = cell;
  }
}

Column declaredColumn(const PhysicsWorld& world) {
  const Capabilities& can = world.capabilities();
  // The tier above depends on how the solver was built, and the golden game pins it.
  const Determinism least = std::min(can.determinism, Determinism::SamePlatform);
  Column column{{"determinism", std::string(toString(least))},
                {"startImpulses", cellOf(can.startImpulses)},
                {"stayImpulses", cellOf(can.stayImpulses)},
                {"defaults.sleepLinearThreshold", cellOf(can.defaults.sleepLinearThreshold)},
                {"defaults.sleepAngularThreshold", cellOf(can.defaults.sleepAngularThreshold)},
                {"defaults.sleepSeconds", cellOf(can.defaults.sleepSeconds)},
                {"defaults.solverIterations", std::to_string(can.defaults.solverIterations)},
                {"limits.smallestFeature", cellOf(can.limits.smallestFeature)},
                {"limits.maxSpeed", cellOf(can.limits.maxSpeed)},
                {"limits.maxAngularSpeed", cellOf(can.limits.maxAngularSpeed)},
                {"limits.maxDistancePerStep", cellOf(can.limits.maxDistancePerStep)},
                {"limits.maxAnglePerStep", cellOf(can.limits.maxAnglePerStep)},
                {"limits.maxBodies", std::to_string(can.limits.maxBodies)}};
  if (world.supportsLiveProperties()) column["supportsLiveProperties"] = "yes";
  for (const Dimension dimension : {Dimension::Two, Dimension::Three}) {
    if (can.dimensions.contains(dimension)) mark(column, {dimension}, "yes");
  }
  mark(column, {.shapes = can.shapes}, "not dynamic");
  mark(column,
       {.shapes = can.dynamicShapes,
        .ccdModes = can.ccdModes,
        .queries = can.queries,
        .features = can.features,
        .tuning = can.tuning,
        .joints = can.joints},
       "yes");
  return column;
}

KEEL_SUITE(Manual);

TEST_P(Manual, TheTableOfAdaptersSaysWhatThisOneDeclares) {
  EXPECT_THAT(documentedColumn(world->adapter().name()),
              testing::ContainerEq(declaredColumn(*world)))
      << "docs/adapters.md is out of date";
}

}  // namespace
}  // namespace keel::conformance
