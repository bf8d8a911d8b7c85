// The slowest step over the median, while a game adds or removes a body each step in a large level.
// No option is changed, and no room is reserved.
#include <algorithm>
#include <string>
#include <vector>

#include "figures.hpp"
#include "heap.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

enum class Change { AddCrate, AddSleeplessCrate, AddScenery, RemoveScenery };

struct Spawning {
  const char* name;
  Change change;
  int level;  ///< The number of static bodies at the start.
  int steps;
  bool loadsSingly{};
};

constexpr Spawning kSpawnings[] = {
    {"crates", Change::AddCrate, 100'000, 3000},
    {"crates_x10", Change::AddCrate, 1'000'000, 3000},
    {"scenery", Change::AddScenery, 100'000, 3000},
    {"scenery_x10", Change::AddScenery, 1'000'000, 3000},
    {"removals", Change::RemoveScenery, 100'000, 3000},
    {"removals_x10", Change::RemoveScenery, 1'000'000, 3000},

    // An array that doubles is nearly full after the first of these loads. In the second game,
    // every array that follows the level has to grow, however much room it began with.
    {"brim", Change::AddCrate, (1 << 17) - 1000, 3000, true},
    {"trebling", Change::AddScenery, 5000, 10'000},

    // The contacts outgrow their room several times.
    {"sleepless", Change::AddSleeplessCrate, 100'000, 1200},
};

// Each crate falls on a place of its own, clear of the pile.
BodyDesc crateFor(Dimension dimension, int index, bool canSleep) {
  const int side = dimension == Dimension::Three ? 100 : 5000;
  const int row = index / side;
  return {
      .type = BodyType::Dynamic,
      .position = {30 + 1.5F * static_cast<float>(index % side), 2, static_cast<float>(row) * 2},
      .canSleep = canSleep,
      .colliders = {{.shape = scenes::block(dimension, {0.5F, 0.5F, 0.5F})}}};
}

// The level is in rows of a thousand beneath the floor, so that a million fit within 10 km.
BodyDesc sceneryFor(Dimension dimension, int index) {
  const int row = index / 1000;
  return {
      .position = {static_cast<float>(index % 1000 - 500) * 3, -10 - static_cast<float>(row) * 3},
      .colliders = {{.shape = scenes::block(dimension, {0.5F, 0.5F, 0.5F})}}};
}

// Returns the seconds of each step, with its change.
std::vector<double> playSpawning(const SolverEntry& solver, const Spawning& game) {
  returnFreeMemory();
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  std::vector<BodyDesc> level(static_cast<std::size_t>(game.level));
  for (int index = 0; BodyDesc & body : level) body = sceneryFor(solver.dimension, index++);
  std::vector<BodyId> ids;
  if (game.loadsSingly) {
    for (const BodyDesc& body : level) ids.push_back(world.addBody(body)->id());
  } else {
    ids = world.addBodies(level).value();
  }

  // The usual step has a hundred bodies that stay awake.
  std::vector<BodyDesc> busy = scenes::pile(solver.dimension, 100);
  busy.front() = scenes::floorSlab(solver.dimension, 5000);
  for (BodyDesc& body : busy) body.canSleep = false;
  world.addBodies(busy).value();
  for (int settling = 0; settling < 180; ++settling) world.step(kStepSeconds);

  std::vector<double> seconds;
  for (int step = 0; step < game.steps; ++step) {
    const BodyDesc added = game.change == Change::AddScenery
                               ? sceneryFor(solver.dimension, game.level + step)
                               : crateFor(solver.dimension, step, game.change == Change::AddCrate);
    const double begin = threadSeconds();
    if (game.change == Change::RemoveScenery) {
      constexpr std::size_t kStride = 7919;  // a prime, so that no body is picked twice
      world.removeBody(ids[static_cast<std::size_t>(step) * kStride % ids.size()]);
    } else {
      world.addBody(added).value();
    }
    world.step(kStepSeconds);
    seconds.push_back(threadSeconds() - begin);
  }
  return seconds;
}

// A stall of Keel's comes in the same step of every game, and one of the machine's does not. So
// each step counts with its best time of three.
void measureSpawning(Figures& figures, const SolverEntry& solver, const Spawning& game) {
  std::vector<double> best = playSpawning(solver, game);
  for (int again = 0; again < 2; ++again) {
    std::ranges::transform(best, playSpawning(solver, game), best.begin(),
                           [](double a, double b) { return std::min(a, b); });
  }
  const auto worst = std::ranges::max_element(best);
  figures.add("median_ms", 1000 * median(best));
  figures.add("worst_ms", 1000 * *worst);
  figures.add("worst_step", static_cast<double>(worst - best.begin()));
  figures.add("ratio", *worst / median(best), atMost(3));
}

}  // namespace

void registerSpawning(const SolverEntry& solver) {
  for (const Spawning& game : kSpawnings) {
    addBenchmark(
        std::string("spawning/") + game.name + "/" + solver.name,
        [&solver, &game](Figures& figures) { measureSpawning(figures, solver, game); }, 1);
  }
}

}  // namespace keel::bench
