// Times baking, changing, loading and searching a navigation mesh, on rolling hills.
#include <benchmark/benchmark.h>

#include <cmath>

#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "keel/nav/nav_mesh.hpp"
#include "keel/terrain.hpp"

namespace keel {
namespace {

// The hills are 16 m from foot to top, on cells of 1 m. The first argument is their width.
struct Hills {
  explicit Hills(const benchmark::State& state) : span(static_cast<float>(state.range(0))) {
    const auto side = static_cast<std::uint32_t>(state.range(0) + 1);
    HeightField field{side, side, {}, {span, 1, span}};
    for (float z = 0; z <= span; ++z) {
      for (float x = 0; x <= span; ++x)
        field.heights.push_back(8 * std::sin(0.05F * x) * std::cos(0.04F * z));
    }
    terrain = addTerrain(world, {.heightField = field}).value();
  }

  // Tiles meet at the origin, and the middle of one is at (10, 10).
  Pose doorAt(float place) const {
    return {terrainSurface(world, terrain, {place, 0, place})->value().point + Vec3{0, 1, 0}};
  }

  static constexpr Box kDoor{{0.6F, 1.1F, 0.05F}};

  PhysicsWorld world = PhysicsWorld::create(makeJoltAdapter()).value();
  float span;
  BodyId terrain;
};

void bake(benchmark::State& state) {
  const Hills hills(state);
  for ([[maybe_unused]] auto round : state) {
    state.counters["polygons"] =
        static_cast<double>(nav::NavMesh::bake(hills.world)->polygonCount());
  }
}

// A static body comes and goes. The second argument is where it stands.
void bakedDoor(benchmark::State& state) {
  Hills hills(state);
  const Pose pose = hills.doorAt(static_cast<float>(state.range(1)));
  const RigidBody door =
      hills.world.addBody({.position = pose.position, .colliders = {{.shape = Hills::kDoor}}})
          .value();
  nav::NavMesh mesh = nav::NavMesh::bake(hills.world).value();
  for ([[maybe_unused]] auto round : state) {
    door.setEnabled(!door.enabled());
    state.counters["tiles"] = static_cast<double>(mesh.update(hills.world).value());
  }
}

void obstacleDoor(benchmark::State& state) {
  const Hills hills(state);
  nav::NavMesh mesh = nav::NavMesh::bake(hills.world).value();
  const nav::MarkId door = mesh.add(nav::Obstacle{Hills::kDoor, hills.doorAt(0)}).value();
  bool shut = true;
  for ([[maybe_unused]] auto round : state) {
    shut = !shut;
    if (!mesh.setEnabled(door, shut)) state.SkipWithError("refused");
  }
}

void load(benchmark::State& state) {
  const std::vector<std::byte> bytes = nav::NavMesh::bake(Hills(state).world)->toBytes();
  state.counters["bytes"] = static_cast<double>(bytes.size());
  for ([[maybe_unused]] auto round : state) {
    if (!nav::NavMesh::fromBytes(bytes)) state.SkipWithError("refused");
  }
}

// From one side to the other, round the end of a wall.
void path(benchmark::State& state) {
  Hills hills(state);
  const float reach = 0.4F * hills.span;
  hills.world.addBody({.colliders = {{.shape = Box{{1, 20, reach}}}}});
  const nav::NavMesh mesh = nav::NavMesh::bake(hills.world).value();
  nav::Path found;
  for ([[maybe_unused]] auto round : state) {
    if (!mesh.findPath({-reach, 0, 0}, {reach, 0, 0}, found, 10.0F) ||
        found.status != nav::PathStatus::Complete) {
      state.SkipWithError("no path");
    }
  }
  state.counters["points"] = static_cast<double>(found.points.size());
}

BENCHMARK(bake)->Arg(128)->Arg(1024)->Unit(benchmark::kMillisecond);
BENCHMARK(bakedDoor)
    ->Args({128, 10})
    ->Args({128, 0})
    ->Args({1024, 10})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(obstacleDoor)->Arg(128)->Arg(1024)->Unit(benchmark::kMillisecond);
BENCHMARK(load)->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK(path)->Arg(128)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace keel

BENCHMARK_MAIN();
