// What Keel itself holds, allocates and spends as a world grows, whatever the solver does.
#include <string>

#include "figures.hpp"
#include "heap.hpp"
#include "scenes.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

PhysicsWorld sleeplessWorld(const SolverEntry& solver) {
  return *PhysicsWorld::create(solver.makeAdapter(), {.sleeping = {.enabled = false}});
}

// The solvers allocate through malloc, so this sees the core and the adapter.
double bytesPerBody(const SolverEntry& solver, const std::vector<BodyDesc>& bodies) {
  PhysicsWorld world = sleeplessWorld(solver);
  const HeapWatch heap;
  world.addBodies(bodies).value();
  for (int step = 0; step < 3; ++step) world.step(kStepSeconds);
  return static_cast<double>(heap.bytes) / static_cast<double>(bodies.size());
}

void measureMemory(Figures& figures, const SolverEntry& solver) {
  constexpr int kBodies = 20'000;
  figures.add("bytes_awake", bytesPerBody(solver, freeFall(solver.dimension, kBodies).bodies),
              atMost(640));
  std::vector<BodyDesc> scenery = scenes::scenery(solver.dimension, kBodies);
  figures.add("bytes_static", bytesPerBody(solver, scenery), atMost(640));
  for (BodyDesc& body : scenery)
    body.colliders[0].scale.x = 1 + static_cast<float>(&body - scenery.data()) / kBodies;
  figures.add("bytes_static_unique", bytesPerBody(solver, scenery), atMost(640));

  const Scene scene = rays(solver.dimension, 1000);
  PhysicsWorld world = sleeplessWorld(solver);
  world.addBodies(scene.bodies).value();
  SnapshotRing ring(8);
  const auto frame = [&] {
    world.step(kStepSeconds);
    for (const Ray& ray : std::span(scene.rays).first(10))
      benchmark::DoNotOptimize(world.raycast(ray));
    benchmark::DoNotOptimize(ring.capture(world));
  };
  for (int settling = 0; settling < 600; ++settling) frame();
  const HeapWatch heap;
  for (int steady = 0; steady < 60; ++steady) frame();
  figures.add("allocations", static_cast<double>(heap.allocations), atMost(0));
}

// Each box rests on a shelf, so that contacts grow with bodies.
PhysicsWorld shelved(const SolverEntry& solver, int count) {
  std::vector<BodyDesc> bodies = scenes::scenery(solver.dimension, count);
  for (BodyDesc& body : bodies) body.type = BodyType::Dynamic;
  for (std::size_t first = 0; first < static_cast<std::size_t>(count); first += 200) {
    bodies.push_back({.position = {0, bodies[first].position.y - 1, 0},
                      .colliders = {{.shape = scenes::block(solver.dimension, {305, 0.5F, 1})}}});
  }
  PhysicsWorld world = sleeplessWorld(solver);
  world.addBodies(bodies).value();
  world.collectTimings(true);
  return world;
}

void measureGrowth(Figures& figures, const SolverEntry& solver) {
  const auto nanosecondsEach = [](PhysicsWorld& world) {
    world.step(kStepSeconds);
    const Statistics counted = world.statistics();
    return 1e9 * counted.lastStep.keel() / static_cast<double>(counted.awakeBodies);
  };
  PhysicsWorld few = shelved(solver, 5000);
  PhysicsWorld many = shelved(solver, 50'000);
  std::vector<double> ofFew;
  std::vector<double> ofMany;
  for (int round = 0; round < 15; ++round) {
    ofMany.push_back(nanosecondsEach(many));
    for (int step = 0; step < 5; ++step) ofFew.push_back(nanosecondsEach(few));
  }
  figures.add("ns_at_5000", median(ofFew));
  figures.add("ns_at_50000", median(ofMany));
  figures.add("growth", median(ofMany) / median(ofFew), atMost(1.5));
}

void measureSingleAdds(Figures& figures, const SolverEntry& solver) {
  const std::vector<BodyDesc> bodies = scenes::scenery(solver.dimension, 20'000);
  PhysicsWorld batched = sleeplessWorld(solver);
  PhysicsWorld single = sleeplessWorld(solver);
  batched.addBodies(bodies).value();
  for (const BodyDesc& body : bodies) single.addBody(body).value();
  batched.step(kStepSeconds);
  single.step(kStepSeconds);

  const auto castInto = [&bodies](const PhysicsWorld& world) {
    return secondsFor([&] {
      for (std::size_t at = 0; at < bodies.size(); at += 7)
        world.raycast({bodies[at].position + Vec3{1.5F, 1.5F}, {-1, -1}, 100}).value();
    });
  };
  std::vector<double> ratios;
  for (int round = 0; round < 21; ++round) {
    const double afterBatch = castInto(batched);
    ratios.push_back(castInto(single) / afterBatch);
  }
  figures.add("ray_ratio", median(ratios), atMost(1.05));  // as fast, give or take the noise
}

}  // namespace

void registerScaling(const SolverEntry& solver) {
  const auto add = [&solver](const char* name, void (*measure)(Figures&, const SolverEntry&)) {
    addBenchmark(std::string(name) + "/" + solver.name,
                 [&solver, measure](Figures& figures) { measure(figures, solver); });
  };
  add("memory", measureMemory);
  add("growth", measureGrowth);
  add("single_adds", measureSingleAdds);
}

}  // namespace keel::bench
