#include "conformance/summary.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "conformance/adapters.hpp"

namespace keel::conformance {
namespace {

// `KEEL_NEEDS` words a skip as "Needs: this; that;".
std::set<std::string> unmetNeeds(const testing::TestResult& result) {
  std::set<std::string> needs;
  for (int index = 0; index < result.total_part_count(); ++index) {
    const testing::TestPartResult& part = result.GetTestPartResult(index);
    if (!part.skipped()) continue;
    std::string message = part.message();
    if (message.starts_with("Needs:")) message.erase(0, message.find(':') + 1);
    std::replace(message.begin(), message.end(), ';', '\n');
    std::istringstream lines(message);
    for (std::string need; std::getline(lines >> std::ws, need);) needs.insert(need);
  }
  return needs;
}

bool runsOnASolver(const testing::TestInfo& test) {
  const std::vector<Solver>& solvers = solversUnderTest();
  return test.value_param() != nullptr &&
         std::any_of(solvers.begin(), solvers.end(),
                     [&](const Solver& solver) { return solver.label == test.value_param(); });
}

}  // namespace

void Summary::OnTestEnd(const testing::TestInfo& test) {
  if (!runsOnASolver(test)) return;
  Tally& tally = bySolver_[test.value_param()];
  const testing::TestResult& result = *test.result();
  if (!result.Skipped()) {
    ++(result.Failed() ? tally.failed : tally.passed);
    return;
  }
  ++tally.skipped;
  for (const std::string& need : unmetNeeds(result)) {
    ++tally.byNeed[need].count;
    tally.byNeed[need].suites.insert(test.test_suite_name());
  }
}

void Summary::print(std::ostream& out) const {
  for (const auto& [label, tally] : bySolver_) {
    out << '\n'
        << label << ": " << tally.passed << " passed, " << tally.failed << " failed, "
        << tally.skipped << " skipped\n";
    for (const auto& [need, skipped] : tally.byNeed) {
      out << std::setw(5) << skipped.count << " skipped for want of " << need;
      const char* separator = ", in ";
      for (const std::string& suite : skipped.suites) {
        out << separator << suite;
        separator = ", ";
      }
      out << '\n';
    }
  }
}

}  // namespace keel::conformance
