// How reading a level, and adding it to a world, grow from 10,000 bodies to 100,000.
#include <fmt/format.h>

#include <keel/io/gltf.hpp>
#include <string>

#include "figures.hpp"
#include "heap.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

// Boxes on a grid. Every tenth is dynamic, and hangs from the one before it.
std::string gltfOf(int bodies) {
  std::string nodes;
  for (int at = 0; at < bodies; ++at) {
    const std::string hung =
        fmt::format(R"("motion":{{}},"joint":{{"connectedNode":{},"joint":0}},)", at - 1);
    nodes +=
        fmt::format(R"({}{{"name":"box {}","translation":[{},0,{}],"extensions":{{
        "KHR_physics_rigid_bodies":{{{}"collider":{{"geometry":{{"shape":0}}}}}}}}}})",
                    at == 0 ? "" : ",", at, at % 300 * 2, at / 300 * 2, at % 10 == 9 ? hung : "");
  }
  return R"({"asset":{"version":"2.0"},"extensions":{"KHR_implicit_shapes":{"shapes":[{"type":"box"}]},
      "KHR_physics_rigid_bodies":{"physicsJoints":[{"limits":[{"linearAxes":[0,1,2],"max":3}]}]}},
      "nodes":[)" +
         nodes + "]}";
}

struct Cost {
  double seconds{}, bytes{};
};

Cost costOfLoading(const SolverEntry& solver, bool asGltf, int bodies) {
  std::string text = gltfOf(bodies);
  if (!asGltf) text = io::formatScene(io::parseGltf(text).value().scene).value();
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  returnFreeMemory();
  const HeapWatch heap;
  const double seconds = secondsFor([&] {
    if (asGltf) {
      io::addGltf(world, io::parseGltf(text).value()).value();
    } else {
      io::addScene(world, io::parseScene(text).value()).value();
    }
  });
  return {seconds, static_cast<double>(heap.peakBytes)};
}

void measureLoading(Figures& figures, const SolverEntry& solver, bool asGltf) {
  const Cost few = costOfLoading(solver, asGltf, 10'000);
  const Cost many = costOfLoading(solver, asGltf, 100'000);
  figures.add("load_ms", 1000 * many.seconds);
  figures.add("peak_MB", many.bytes / 1e6);
  figures.add("time_growth", many.seconds / few.seconds);
  figures.add("memory_growth", many.bytes / few.bytes);
}

}  // namespace

void registerLoading(const SolverEntry& solver) {
  if (solver.dimension != Dimension::Three) return;
  for (const bool asGltf : {false, true}) {
    addBenchmark(fmt::format("reading/{}/{}", asGltf ? "gltf" : "json", solver.name),
                 [&solver, asGltf](Figures& figures) { measureLoading(figures, solver, asGltf); });
  }
}

}  // namespace keel::bench
