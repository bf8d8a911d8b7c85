// What idle bodies add to the cost of 100 awake ones, and what removed ones leave behind.
//
// The pile alone and the pile among idle bodies take turns, and each figure is a median.
#include <string>

#include "comparison.hpp"
#include "figures.hpp"
#include "heap.hpp"
#include "scenes.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

constexpr double kBytesPerMegabyte = 1e6;

// Sleepers rest on shelves, which are where the static scenery would be.
Scene pileAmongIdle(Dimension dimension, int count, bool asleep) {
  Scene scene = pileOf(dimension, 100);
  for (BodyDesc& body : scene.bodies) body.canSleep = false;
  const std::size_t awake = scene.bodies.size();
  for (BodyDesc body : scenes::scenery(dimension, count)) {
    if (asleep && (scene.bodies.size() - awake) % 201 == 0) {
      scene.bodies.push_back({.position = {0, body.position.y - 1, 0},
                              .colliders = {{.shape = scenes::block(dimension, {305, 0.5F, 1})}}});
    }
    if (asleep) body.type = BodyType::Dynamic;
    scene.bodies.push_back(std::move(body));
  }
  for (std::size_t index = 0; index < scene.bodies.size(); ++index)
    scene.bodies[index].userData = index;
  scene.sleep = true;
  scene.sleepers = scene.bodies.size() - awake;
  scene.warmUp = asleep ? 45 : 2;
  return scene;
}

class IdleLevel {
 public:
  IdleLevel(const SolverEntry& solver, const Scene& scene)
      : world_(*PhysicsWorld::create(solver.makeAdapter())) {
    world_.addBodies(scene.bodies).value();
    for (int settling = 0; settling < 240; ++settling) world_.step(kStepSeconds);
  }

  bool restoresExactly() const {
    return world_.capabilities().features.contains(Feature::ExactRestore);
  }

  /// Returns the bytes that the ring then holds.
  double fillRing() {
    const HeapWatch heap;
    for (std::size_t frame = 0; frame < kRing; ++frame) {
      world_.step(kStepSeconds);
      benchmark::DoNotOptimize(ring_.capture(world_));
    }
    return static_cast<double>(heap.bytes);
  }

  // Three steps forward, and then one back.
  void sample() {
    for (int frame = 0; frame < 3; ++frame) {
      steps.push_back(secondsFor([this] { world_.step(kStepSeconds); }));
      saves.push_back(secondsFor([this] { benchmark::DoNotOptimize(ring_.capture(world_)); }));
    }
    if (!restoresExactly()) return;
    restores.push_back(
        secondsFor([this] { ring_.rollBack(world_, world_.stepCount() - 1).value(); }));
  }

  std::vector<double> steps, saves, restores;

 private:
  static constexpr std::size_t kRing = 60;

  PhysicsWorld world_;
  SnapshotRing ring_{kRing};
};

// A solver saves each sleeper, so only static bodies have targets for rollback.
void measureIdle(Figures& figures, const SolverEntry& solver, int count, bool asleep) {
  const auto ifStatic = [asleep](double most) {
    return asleep ? std::nullopt : std::optional(atMost(most));
  };
  IdleLevel alone(solver, pileAmongIdle(solver.dimension, 0, false));
  IdleLevel level(solver, pileAmongIdle(solver.dimension, count, asleep));
  alone.fillRing();
  figures.add("ring_mb", level.fillRing() / kBytesPerMegabyte, ifStatic(100));
  for (int round = 0; round < 40; ++round) {
    alone.sample();
    level.sample();
  }

  const double unit = median(alone.steps);
  figures.add("alone_ms", 1000 * unit);
  figures.add("step", median(level.steps) / unit, ifStatic(1.15));
  figures.add("save_alone", median(alone.saves) / unit);
  figures.add("save", median(level.saves) / unit, ifStatic(0.3));
  if (!level.restoresExactly()) return;
  figures.add("restore_alone", median(alone.restores) / unit);
  figures.add("restore", median(level.restores) / unit, ifStatic(0.3));
}

// Only Box2D 2.4 visits idle bodies when it is bare.
void measureIdleOverBare(Figures& figures, const SolverEntry& solver, int count, bool asleep) {
  const Scene scene = pileAmongIdle(solver.dimension, count, asleep);
  const auto onKeel = [&solver](const Scene& played) {
    return throughKeel(solver.makeAdapter(), played);
  };
  const Comparison result = compare({{scene, onKeel}, {scene, solver.makeBare}});
  if (!result.disagreement.empty()) return figures.fail(result.disagreement);
  figures.add("bare_ms", 1000 * result.seconds[1]);
  figures.add("keel_ms", 1000 * result.seconds[0]);
  figures.add("ratio", result.seconds[0] / result.seconds[1],
              std::string_view(solver.name) == "box2d" ? std::optional(atMost(0.3)) : std::nullopt);
}

// This reads the whole heap, the solver's included.
void measureUnload(Figures& figures, const SolverEntry& solver, int count) {
  const auto megabytes = [] { return static_cast<double>(wholeHeapBytes()) / kBytesPerMegabyte; };
  const Scene falling = freeFall(solver.dimension, count);
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  world.addBodies(scenes::pile(solver.dimension, 1)).value();
  world.step(kStepSeconds);
  const double before = megabytes();
  const std::size_t keelBefore = memoryInUse().keel;
  {
    const std::vector<BodyId> ids = world.addBodies(falling.bodies).value();
    world.step(kStepSeconds);
    figures.add("remove_ms", 1000 * secondsFor([&] { world.removeBodies(ids); }));
  }
  world.step(kStepSeconds);
  figures.add("kept_mb", megabytes() - before);
  figures.add("save_kb", static_cast<double>(world.createSnapshot()->toBytes().size()) / 1000);
  world.shrinkToFit();
  figures.add("shrunk_mb", megabytes() - before);
  figures.add("shrunk_keel_mb",
              (static_cast<double>(memoryInUse().keel) - static_cast<double>(keelBefore)) /
                  kBytesPerMegabyte);
}

}  // namespace

void registerIdle(const SolverEntry& solver) {
  const auto named = [&solver](const std::string& start, int count) {
    return start + "_" + std::to_string(count) + "/" + solver.name;
  };
  for (const int count : {20'000, 200'000}) {
    for (const bool asleep : {false, true}) {
      const std::string kind = asleep ? "asleep" : "static";
      const int repetitions = count > 20'000 ? 1 : 0;
      addBenchmark(
          named("idle/" + kind, count),
          [=, &solver](Figures& figures) { measureIdle(figures, solver, count, asleep); },
          repetitions);
      if (solver.dimension != Dimension::Two) continue;
      addBenchmark(
          named("idle_over_bare/" + kind, count),
          [=, &solver](Figures& figures) { measureIdleOverBare(figures, solver, count, asleep); },
          repetitions);
    }
  }
  for (const int count : {50'000, 500'000}) {
    addBenchmark(
        named("unload", count),
        [=, &solver](Figures& figures) { measureUnload(figures, solver, count); }, 1);
  }
}

}  // namespace keel::bench
