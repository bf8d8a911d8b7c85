// Keel against the bare solver, on every scene and on a second thread.
#include <fmt/format.h>

#include "comparison.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "solvers.hpp"

namespace keel::bench {
namespace {

// Box2D 3 is so much faster that the same work weighs more on it. Only its pile has a target.
std::optional<Target> targetOf(const SceneEntry& entry, const SolverEntry& solver) {
  if (std::string_view(solver.name) != "box2d3") return atMost(entry.target);
  return std::string_view(entry.name) == "pile" ? std::optional(atMost(1.15)) : std::nullopt;
}

Contender onKeel(const SolverEntry& solver, const Scene& scene) {
  return {scene,
          [&solver](const Scene& played) { return throughKeel(solver.makeAdapter(), played); }};
}

void measureOverhead(Figures& figures, const SolverEntry& solver, const Scene& scene,
                     std::optional<Target> target) {
  const Comparison result = compare({onKeel(solver, scene), {scene, solver.makeBare}});
  if (!result.disagreement.empty()) {
    return figures.fail(fmt::format("{}Keel's step took {:.4g} ms, and the bare one {:.4g} ms.",
                                    result.disagreement, 1000 * result.seconds[0],
                                    1000 * result.seconds[1]));
  }
  figures.add("bare_ms", 1000 * result.seconds[1]);
  figures.add("keel_ms", 1000 * result.seconds[0]);
  figures.add("ratio", result.seconds[0] / result.seconds[1], target);
}

// The two scenes differ by the chain, so their sums are not compared.
void measureLoadedChain(Figures& figures, const SolverEntry& solver) {
  const Scene pile = pileOf(solver.dimension, 5000);
  const Scene both = withLoadedChain(pile, solver.dimension);
  const Comparison result = compare({onKeel(solver, both), onKeel(solver, pile)});
  figures.add("pile_ms", 1000 * result.seconds[1]);
  figures.add("ratio", result.seconds[0] / result.seconds[1], atMost(1.5));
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
  figures.add("keel_speedup", keel);
  if (solver.dimension == Dimension::Two) return;  // bare Box2D has no thread pool of its own
  figures.add("bare_speedup", bare);
  figures.add("share", keel / bare, atLeast(0.9));
}

}  // namespace

void registerOverhead(const SolverEntry& solver) {
  for (const SceneEntry& entry : allScenes()) {
    const std::string name = std::string(entry.name) + "/" + solver.name;
    addBenchmark("overhead/" + name, [&](Figures& figures) {
      measureOverhead(figures, solver, entry.make(solver.dimension, 1), targetOf(entry, solver));
    });
    if (entry.makeTenfold != nullptr) {
      const auto measure = [&](Figures& figures) {
        measureOverhead(figures, solver, entry.makeTenfold(solver.dimension, 1),
                        targetOf(entry, solver));
      };
      addBenchmark("tenfold/" + name, measure, 1);  // once, since a pile takes minutes
    }
    // A tenth of the size: for the test suite, and to show what a small game pays.
    addBenchmark("small/" + name, [&](Figures& figures) {
      measureOverhead(figures, solver, entry.make(solver.dimension, 10), {});
    });
  }
  addBenchmark(std::string("loaded_chain/") + solver.name,
               [&solver](Figures& figures) { measureLoadedChain(figures, solver); });
  if (!solver.makeAdapter()->capabilities().features.contains(Feature::Threads)) return;
  addBenchmark(std::string("threads/") + solver.name,
               [&solver](Figures& figures) { measureThreads(figures, solver); });
}

}  // namespace keel::bench
