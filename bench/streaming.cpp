// How long adding a mesh of 500,000 triangles holds up the stepping thread, cooked and not.
#include <cmath>
#include <string>

#include "figures.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

Shape rollingHills() {
  constexpr std::uint32_t kSide = 501;
  TriangleMesh mesh;
  for (std::uint32_t here = 0; here < kSide * kSide; ++here) {
    const std::uint32_t row = here / kSide;
    const Vec3 flat{static_cast<float>(here % kSide), 0, static_cast<float>(row)};
    mesh.vertices.push_back({flat.x, std::sin(flat.x / 7) + std::cos(flat.z / 9), flat.z});
    if (here % kSide + 1 == kSide || row + 1 == kSide) continue;
    const std::uint32_t next = here + kSide;
    mesh.indices.insert(mesh.indices.end(), {here, next, next + 1, here, next + 1, here + 1});
  }
  return mesh;
}

void measureStreaming(Figures& figures, const SolverEntry& solver) {
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  world.step(kStepSeconds);
  const auto frameWith = [&world](const Shape& shape) {
    return 1000 * secondsFor([&] {
             world.addBody({.colliders = {{.shape = shape}}}).value();
             world.step(kStepSeconds);
             benchmark::DoNotOptimize(world.stateHash());
           });
  };
  figures.add("raw_ms", frameWith(rollingHills()));
  const Shape cooked = rollingHills();
  if (!world.cookShape(cooked)) figures.fail("It could not be cooked.");
  figures.add("cooked_ms", frameWith(cooked));
}

}  // namespace

void registerStreaming(const SolverEntry& solver) {
  if (!solver.makeAdapter()->capabilities().shapes.contains(ShapeType::TriangleMesh)) return;
  addBenchmark(std::string("streaming/") + solver.name,
               [&solver](Figures& figures) { measureStreaming(figures, solver); });
}

}  // namespace keel::bench
