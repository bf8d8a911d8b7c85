#include "figures.hpp"

#include <fmt/format.h>

#include <map>
#include <ostream>
#include <utility>

namespace keel::bench {
namespace {

std::map<std::pair<std::string, std::string>, Target> targets;  // by benchmark and figure
bool failed = false;

std::string verdictOf(const std::string& name, const std::string& figure, double value) {
  const auto found = targets.find({name, figure});
  if (found == targets.end()) return "";
  const auto [bound, isLeast] = found->second;
  const bool met = isLeast ? value >= bound : value <= bound;
  return fmt::format("  at {} {:g}{}", isLeast ? "least" : "most", bound, met ? "" : ": MISSED");
}

class Table final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    GetOutputStream() << fmt::format("{:<28}{:<22}{:>10}  target\n", "benchmark", "figure",
                                     "median");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const bool isMedian = run.aggregate_name == "median" || run.repetitions == 1;
      if (!isMedian || run.counters.empty()) continue;
      const std::string& name = run.run_name.function_name;
      std::string label = name + " ";
      for (const auto& [figure, counter] : run.counters) {
        GetOutputStream() << fmt::format("{:<28}{:<22}{:>10.4g}{}\n", std::exchange(label, ""),
                                         figure, counter.value,
                                         verdictOf(name, figure, counter.value));
      }
    }
    GetOutputStream().flush();
  }
};

}  // namespace

void Figures::add(const std::string& figure, double value, std::optional<Target> target) {
  state_.counters[figure] = value;
  if (target) targets[{name_, figure}] = *target;
}

void Figures::fail(const std::string& reason) {
  failed = true;
  fmt::print(stderr, "{}: {}\n", name_, reason);
  state_.SkipWithError(reason.c_str());
}

void addBenchmark(const std::string& name, std::function<void(Figures&)> measure, int repetitions) {
  const auto run = [name, measure = std::move(measure)](benchmark::State& state) {
    Figures figures(state, name);
    while (state.KeepRunning()) measure(figures);
  };
  auto* added = benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1);
  if (repetitions > 0) added->Repetitions(repetitions);
}

std::unique_ptr<benchmark::BenchmarkReporter> makeTable() { return std::make_unique<Table>(); }
bool anyFailed() { return failed; }

}  // namespace keel::bench
