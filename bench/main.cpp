// Compares every scene on every solver. To add a scene, add a row to `kScenes`.
#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "comparison.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"

namespace keel::bench {
namespace {

struct SceneEntry {
  const char* name;
  Scene (*make)(Dimension);
};

template <int Boxes>
Scene pileOf(Dimension dimension) {
  return {.bodies = scenes::pile(dimension, Boxes), .sleep = false, .steps = 360};
}

constexpr SceneEntry kScenes[] = {
    {"pile_200", pileOf<200>},
    {"pile_5000", pileOf<5000>},
};

/// One repetition: the whole scene, in fresh worlds. Returns whether the two sides agreed.
bool measure(benchmark::State& state, const SceneEntry& entry, const SolverEntry& solver) {
  const Scene scene = entry.make(solver.dimension);
  while (state.KeepRunning()) {
    const auto keel = throughKeel(solver.makeAdapter(), scene);
    const auto bare = solver.makeBare(scene);
    const Comparison result = compare(scene, *keel, *bare);
    if (!result.disagreement.empty()) {
      state.SkipWithError(result.disagreement.c_str());
      return false;
    }
    state.counters["keel_ms"] = 1000 * result.keelSeconds / scene.steps;
    state.counters["bare_ms"] = 1000 * result.bareSeconds / scene.steps;
    state.counters["ratio"] = result.keelSeconds / result.bareSeconds;
  }
  return true;
}

void registerComparisons(bool& allAgreed) {
  for (const SceneEntry& scene : kScenes) {
    for (const SolverEntry& solver : kSolvers) {
      const std::string name = std::string(scene.name) + "/" + solver.name;
      const auto run = [&](benchmark::State& state) { allAgreed &= measure(state, scene, solver); };
      benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1)->Unit(benchmark::kSecond);
    }
  }
}

}  // namespace
}  // namespace keel::bench

int main(int argc, char** argv) {
  // The defaults go first, so that the user's flags override them.
  std::string defaults[] = {"--benchmark_repetitions=5", "--benchmark_counters_tabular=true",
                            "--benchmark_display_aggregates_only=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);

  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  bool allAgreed = true;
  keel::bench::registerComparisons(allAgreed);
  keel::bench::registerRollback();
  keel::bench::registerStreaming();
#ifdef KEEL_HAS_IO
  keel::bench::registerLoading();
#endif
#ifdef KEEL_HAS_PANEL
  keel::bench::registerPanel();
#endif
  const bool anyRan = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return anyRan && allAgreed ? 0 : 1;
}
