// Keel against the bare solver, on every scene and on a second thread.
#include "comparison.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "solvers.hpp"

namespace keel::bench {
namespace {

Contender onKeel(const SolverEntry& solver, const Scene& scene) {
  return {scene,
          [&solver](const Scene& played) { return throughKeel(solver.makeAdapter(), played); }};
}

void measureOverhead(Figures& figures, const SolverEntry& solver, const Scene& scene,
                     std::optional<Target> target) {
  const Comparison result = compare({onKeel(solver, scene), {scene, solver.makeBare}});
  if (!result.disagreement.empty()) return figures.fail(result.disagreement);
  figures.add("bare_ms", 1000 * result.seconds[1]);
  figures.add("keel_ms", 1000 * result.seconds[0]);
  figures.add("ratio", result.seconds[0] / result.seconds[1], target);
}

void measureThreads(Figures& figures, const SolverEntry& solver) {
  Scene one = pileOf(solver.dimension, 5000);
  one.frames = 240;
  Scene two = one;
  two.threads = 2;
  const Comparison result = compare(
      {onKeel(solver, one), {one, solver.makeBare}, onKeel(solver, two), {two, solver.makeBare}});
  if (!result.disagreement.empty()) return figures.fail(result.disagreement);
  const double keel = result.seconds[0] / result.seconds[2];
  const double bare = result.seconds[1] / result.seconds[3];
  figures.add("bare_speedup", bare);
  figures.add("keel_speedup", keel);
  figures.add("share", keel / bare, atLeast(0.9));
}

}  // namespace

void registerOverhead(const SolverEntry& solver) {
  for (const SceneEntry& entry : allScenes()) {
    const std::string name = std::string(entry.name) + "/" + solver.name;
    addBenchmark("overhead/" + name, [&](Figures& figures) {
      measureOverhead(figures, solver, entry.make(solver.dimension, 1), atMost(entry.target));
    });
    // A tenth of the size: for the test suite, and to show what a small game pays.
    addBenchmark("small/" + name, [&](Figures& figures) {
      measureOverhead(figures, solver, entry.make(solver.dimension, 10), {});
    });
  }
  if (!solver.makeAdapter()->capabilities().features.contains(Feature::Threads)) return;
  addBenchmark(std::string("threads/") + solver.name,
               [&solver](Figures& figures) { measureThreads(figures, solver); });
}

}  // namespace keel::bench
