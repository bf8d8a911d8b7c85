// Times a terrain of 1025 by 1025 samples.
#include <benchmark/benchmark.h>

#include <cmath>

#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "keel/terrain.hpp"

namespace keel {
namespace {

// Hills 16 m from foot to top, on cells of 1 m.
TerrainDesc hills(std::uint32_t side) {
  const auto span = static_cast<float>(side - 1);
  TerrainDesc desc{.heightField = {side, side, {}, {span, 1, span}}};
  for (std::uint32_t row = 0; row < side; ++row) {
    for (std::uint32_t column = 0; column < side; ++column) {
      desc.heightField.heights.push_back(8 * std::sin(0.05F * static_cast<float>(column)) *
                                         std::cos(0.04F * static_cast<float>(row)));
    }
  }
  return desc;
}

struct Scene {
  explicit Scene(const benchmark::State& state)
      : desc(hills(static_cast<std::uint32_t>(state.range(0)))) {}

  PhysicsWorld world = PhysicsWorld::create(makeJoltAdapter()).value();
  TerrainDesc desc;
  BodyId terrain = addTerrain(world, desc).value();
};

void add(benchmark::State& state) {
  Scene scene(state);
  for ([[maybe_unused]] auto round : state) {
    scene.world.removeBody(addTerrain(scene.world, scene.desc).value());
  }
}

void edit(benchmark::State& state) {
  Scene scene(state);
  TerrainRegion region{40, 40, 16, 16, {0}};
  for ([[maybe_unused]] auto round : state) {
    region.heights.front() = 1 - region.heights.front();
    if (!editTerrain(scene.world, scene.terrain, region)) state.SkipWithError("refused");
  }
}

void surface(benchmark::State& state) {
  Scene scene(state);
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(terrainSurface(scene.world, scene.terrain, {3.3F, 0, 7.1F}));
  }
}

BENCHMARK(add)->Arg(129)->Arg(257)->Arg(1025)->Unit(benchmark::kMillisecond);
BENCHMARK(edit)->Arg(129)->Arg(257)->Arg(1025)->Unit(benchmark::kMillisecond);
BENCHMARK(surface)->Arg(1025);

}  // namespace
}  // namespace keel

BENCHMARK_MAIN();
