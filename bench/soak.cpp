// Whether memory stays flat through 200,000 steps of spawns, removals and rollbacks. It reads the C
// library's heap, so the solver's memory counts too.
#include <string>

#include "figures.hpp"
#include "heap.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

double heapKilobytes() { return static_cast<double>(wholeHeapBytes()) / 1024; }

class Soak {
 public:
  explicit Soak(const SolverEntry& solver)
      : planar_(solver.dimension == Dimension::Two),
        world_(*PhysicsWorld::create(solver.makeAdapter())) {
    const Vec3 slab{50, 0.5F, 50};
    world_.addBody({.colliders = {{.shape = planar_ ? Shape(Rectangle{slab}) : Box{slab}}}});
    world_.addBody({.colliders = {{.shape = Capsule{3, 1}, .sensor = true}}});
  }

  // Every tenth step goes back three.
  void run(int steps) {
    const bool exact = world_.capabilities().features.contains(Feature::ExactRestore);
    for (int done = 1; done <= steps; ++done) {
      if (done % 3 == 0) spawn();
      world_.step(kStepSeconds);
      benchmark::DoNotOptimize(ring_.capture(world_));
      if (done % 10 != 0) continue;
      ring_.rollBack(world_, world_.stepCount() - 3, {exact ? Restore::Exact : Restore::Portable})
          .value();
    }
  }

 private:
  // Each has a name, a shape and a listener of its own, and a joint that may break.
  void spawn() {
    const std::vector<BodyId> bodies = world_.bodies();
    if (bodies.size() > 32) world_.removeBody(bodies[2]);

    const std::uint64_t step = world_.stepCount();
    const float size = 0.3F + static_cast<float>(step % 1009) / 4000;
    const std::vector<Vec3> points{{-size, 0}, {size, 0}, {0, size}};
    const Shape shape = planar_ ? Shape(Polygon{points})
                                : ConvexHull{{points[0], points[1], points[2], {0, 0, size}}};
    const RigidBody body = *world_.addBody({.name = "the body of step " + std::to_string(step),
                                            .type = BodyType::Dynamic,
                                            .position = {static_cast<float>(step % 17) - 8, 2},
                                            .colliders = {{.shape = shape}}});
    body.on<CollisionStart>([](const CollisionStart&) {}).detach();
    world_.addJoint(
        {.bodyA = body, .kind = RopeJoint{0.5F}, .breakForce = step % 2 == 0 ? 0 : kInfinity});
  }

  bool planar_;
  PhysicsWorld world_;
  SnapshotRing ring_{8};
};

void measureSoak(Figures& figures, const SolverEntry& solver) {
  const double before = heapKilobytes();
  Soak soak(solver);
  soak.run(20'000);
  const double early = heapKilobytes() - before;
  soak.run(180'000);
  const double late = heapKilobytes() - before;
  figures.add("kb_at_20000", early);
  figures.add("kb_at_200000", late);
  figures.add("growth", late / early, atMost(1.05));
}

}  // namespace

void registerSoak(const SolverEntry& solver) {
  addBenchmark(
      std::string("soak/") + solver.name,
      [&solver](Figures& figures) { measureSoak(figures, solver); }, 1);
}

}  // namespace keel::bench
