// How the Box2D adapters scale: rays and churn over the bare solver, and a body of many colliders.
#include <string>

#include "comparison.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

void measureOverBare(Figures& figures, const SolverEntry& solver, const Scene& scene, double most) {
  const auto onKeel = [&solver](const Scene& played) {
    return throughKeel(solver.makeAdapter(), played);
  };
  const Comparison result = compare({{scene, onKeel}, {scene, solver.makeBare}});
  if (!result.disagreement.empty()) return figures.fail(result.disagreement);
  figures.add("ratio", result.seconds[0] / result.seconds[1], atMost(most));
}

// A large pile would topple differently on each side, so these boxes hang where they begin.
Scene raysAtGrid(int count) {
  Scene scene = rays(Dimension::Two, count);
  for (BodyDesc& body : scene.bodies) body.gravityScale = 0;
  for (Ray& ray : scene.rays) {
    ray.origin -= ray.direction * 200;  // outside the grid
    ray.maxDistance += 200;
  }
  scene.warmUp = 2;
  return scene;
}

// Each body lives for five steps, in flight.
Scene respawning(int count) {
  Scene scene = freeFall(Dimension::Two, count);
  scene.respawned = scene.bodies.size() / 5;
  scene.warmUp = 10;
  return scene;
}

// Every collider touches the floor, and the body slides far enough to search for pairs again.
void measureLongBody(Figures& figures, const SolverEntry& solver, int colliders) {
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  world.addBody(scenes::floorSlab(Dimension::Two, static_cast<float>(colliders))).value();
  BodyDesc comb{.type = BodyType::Dynamic, .position = {0, 0.5F}, .linearVelocity = {10, 0}};
  for (int tooth = -colliders / 2; tooth < colliders / 2; ++tooth) {
    comb.colliders.push_back(
        {.shape = Rectangle{{0.4F, 0.5F}}, .offset = {{static_cast<float>(tooth), 0}}});
  }
  world.addBody(comb).value();

  constexpr int kSteps = 20;
  const double seconds = secondsFor([&world] {
    for (int step = 0; step < kSteps; ++step) world.step(kStepSeconds);
  });
  figures.add("us_per_collider", 1e6 * seconds / kSteps / colliders);
}

}  // namespace

void registerPlanar(const SolverEntry& solver) {
  if (solver.dimension != Dimension::Two) return;
  const double mostChurn = std::string_view(solver.name) == "box2d3" ? 1.4 : 1.5;
  for (const int count : {1000, 10'000}) {
    const std::string end = "_" + std::to_string(count) + "/" + solver.name;
    addBenchmark("planar/rays" + end, [=, &solver](Figures& figures) {
      measureOverBare(figures, solver, raysAtGrid(count), 1.25);
    });
    addBenchmark("planar/churn" + end, [=, &solver](Figures& figures) {
      measureOverBare(figures, solver, respawning(count), mostChurn);
    });
    addBenchmark("planar/long_body" + end,
                 [=, &solver](Figures& figures) { measureLongBody(figures, solver, count); });
  }
}

}  // namespace keel::bench
