// Starts GoogleTest on the caller's adapters.
#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "conformance/adapters.hpp"
#include "conformance/summary.hpp"

namespace keel::conformance {
namespace {

std::vector<Solver>& enrolled() {
  static std::vector<Solver> solvers;
  return solvers;
}

// Returns what is wrong with the adapter, if anything keeps the tests from starting on it.
std::string enroll(const AdapterFactory& make) {
  const std::unique_ptr<SolverAdapter> adapter = make ? make() : nullptr;
  if (!adapter) return "is empty or returns null; it must make an adapter";
  const EnumSet<Dimension> dimensions = adapter->capabilities().dimensions;
  if (dimensions.empty()) return "declares no dimension; it must have one";

  // A test's name may hold only letters, digits and underscores.
  std::string name(adapter->name());
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  for (const Dimension dimension : {Dimension::Two, Dimension::Three}) {
    if (!dimensions.contains(dimension)) continue;
    const std::string label = name + (dimension == Dimension::Two ? "_2d" : "_3d");
    for (const Solver& other : enrolled()) {
      if (other.label == label) return "is a second " + label + "; it must have a name of its own";
    }
    enrolled().push_back({make, dimension, label});
  }
  return {};
}

int cannotRun(const std::string& reason) {
  std::cerr << "keel::conformance::run: " << reason << '\n';
  return 2;
}

}  // namespace

void PrintTo(const Solver& solver, std::ostream* out) { *out << solver.label; }

const std::vector<Solver>& solversUnderTest() { return enrolled(); }

int run(int argc, char** argv, const std::vector<AdapterFactory>& adapters) {
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    const std::string problem = enroll(adapters[index]);
    if (!problem.empty()) return cannotRun("adapters[" + std::to_string(index) + "] " + problem);
  }
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest& program = *testing::UnitTest::GetInstance();
  if (program.total_test_count() == 0) {
    return cannotRun(adapters.empty() ? "adapters is empty; it must hold at least one"
                                      : "the tests were not linked; the executable itself must "
                                        "link keel::conformance");
  }

  Summary summary;
  program.listeners().Append(&summary);
  const int status = RUN_ALL_TESTS();
  program.listeners().Release(&summary);
  summary.print(std::cout);
  return status;
}

}  // namespace keel::conformance
