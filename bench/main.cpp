// Runs every benchmark on every solver, and prints a table of medians beside their targets.
#include <string>
#include <vector>

#include "figures.hpp"
#include "solvers.hpp"

int main(int argc, char** argv) {
  using namespace keel::bench;

  // The default goes first, so that the user's flags override it.
  std::string repetitions = "--benchmark_repetitions=5";
  std::vector<char*> arguments{argv[0], repetitions.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);

  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  for (const SolverEntry& solver : kSolvers) {
    registerOverhead(solver);
    registerScaling(solver);
    registerRollback(solver);
    registerNetcode(solver);
    registerIdle(solver);
    registerPlanar(solver);
    registerStreaming(solver);
    registerSpawning(solver);
    registerSoak(solver);
    registerSync(solver);
    registerActivity(solver);
    registerMechanisms(solver);
    registerContent(solver);
#ifdef KEEL_HAS_IO
    registerLoading(solver);
    registerRecording(solver);
#endif
  }
#ifdef KEEL_HAS_JOLT
  registerTraffic();
#endif
#ifdef KEEL_HAS_PANEL
  registerPanel(kSolvers[0]);
#endif
  const bool anyRan = benchmark::RunSpecifiedBenchmarks(makeTable().get()) > 0;
  benchmark::Shutdown();
  return anyRan && !anyFailed() ? 0 : 1;
}
