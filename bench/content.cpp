// What large content costs: editing a tile map, loading a stored mesh, and batches of casts.
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <keel/keel.hpp>
#include <keel/stored_shape.hpp>
#include <random>

#include "figures.hpp"
#include "heap.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

// Caves: a third of the cells are solid, in lumps. Crates lie on the top row, far from the digging.
void measureTiles(Figures& figures, const SolverEntry& solver, std::uint32_t side) {
  std::vector<std::uint8_t> tiles(std::size_t{side} * side);
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    const std::size_t row = at / side;
    const auto x = static_cast<float>(at % side);
    const auto y = static_cast<float>(row);
    tiles[at] = row == 0 || std::sin(x / 5) + std::sin(y / 4 + x / 9) > 0.45F ? 1 : 0;
  }
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  Collider map;
  figures.add("add_ms",
              1000 * secondsFor([&] {
                const BodyDesc level{.colliders = {{.shape = TileMap{side, side, tiles}}}};
                map = world.collider(world.addBody(level).value().colliders().front());
              }));
  for (int at = 0; at < 40; ++at) {
    world.addBody({.type = BodyType::Dynamic,
                   .position = {1 + 2 * static_cast<float>(at), 0.5F},
                   .canSleep = false,
                   .colliders = {{.shape = Rectangle{{0.5F, 0.5F}}}}});
  }
  for (int tick = 0; tick < 30; ++tick) world.step(1.0F / 60);

  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<double> edits, steps, rollbacks;
  Snapshot before = *world.createSnapshot();
  for (int round = 0; round < 200; ++round) {
    const TileCell cell{static_cast<std::uint32_t>(random() % side),
                        static_cast<std::uint32_t>(4 + random() % (side - 4))};
    before = *world.createSnapshot();
    edits.push_back(secondsFor([&] { map.setTile(cell, map.tile(cell) == 0 ? 1 : 0); }));
    steps.push_back(secondsFor([&] { world.step(1.0F / 60); }));
    if (round % 2 == 0 && world.capabilities().features.contains(Feature::ExactRestore))
      rollbacks.push_back(secondsFor([&] {
        if (!world.restoreSnapshot(before)) figures.fail("the rollback was refused");
      }));
  }
  figures.add("edit_ms", 1000 * median(edits), atMost(0.2));
  figures.add("worst_edit_ms", 1000 * std::ranges::max(edits));
  figures.add("next_step_ms", 1000 * median(steps));
  if (!rollbacks.empty()) figures.add("rollback_ms", 1000 * median(rollbacks));
}

void measureBatches(Figures& figures, const SolverEntry& solver) {
  const bool planar = solver.dimension == Dimension::Two;
  PhysicsWorld world = *PhysicsWorld::create(
      solver.makeAdapter(),
      {.dimension = solver.dimension, .threads = 2, .onDiagnostic = [](const Diagnostic&) {}});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<float> between(-1, 1);
  const auto anywhere = [&] {
    return Vec3{between(random), between(random), planar ? 0 : between(random)} *
           (planar ? 200 : 50);
  };
  const Shape crate = planar ? Shape(Rectangle{{0.5F, 0.5F}}) : Shape(Box{{0.5F, 0.5F, 0.5F}});
  for (int at = 0; at < 10'000; ++at)
    world.addBody({.position = anywhere(), .colliders = {{.shape = crate}}});
  world.step(1.0F / 60);
  std::vector<Ray> rays;
  std::vector<ShapeCast> casts;
  for (int at = 0; at < 10'000; ++at) {
    rays.push_back({anywhere(), anywhere(), 30});
    casts.push_back({Capsule{0.3F, 0.5F}, {anywhere()}, anywhere(), 10});
  }

  std::vector<std::optional<CastHit>> looped(rays.size()), batched;
  const auto speedUp = [&](const auto& one, const auto& all) {
    std::vector<double> ratios;
    for (int round = 0; round < 9; ++round) {
      const double loop = secondsFor([&] {
        for (std::size_t at = 0; at < looped.size(); ++at) looped[at] = one(at);
      });
      ratios.push_back(loop / secondsFor(all));
    }
    if (looped != batched) figures.fail("the batch differs from the loop");
    return median(ratios);
  };
  figures.add("rays",
              speedUp([&](std::size_t at) { return world.raycast(rays[at]); },
                      [&] { world.raycastBatch(rays, batched); }),
              atLeast(1.6));
  figures.add("casts",
              speedUp([&](std::size_t at) { return world.shapeCast(casts[at]); },
                      [&] { world.shapeCastBatch(casts, batched); }),
              atLeast(1.6));
}

#ifdef KEEL_HAS_JOLT
TriangleMesh hillsOf(std::uint32_t side) {
  TriangleMesh mesh;
  for (std::uint32_t row = 0; row <= side; ++row) {
    for (std::uint32_t column = 0; column <= side; ++column) {
      const auto x = static_cast<float>(column);
      const auto z = static_cast<float>(row);
      const std::uint32_t at = row * (side + 1) + column;
      const std::uint32_t below = at + side + 1;
      mesh.vertices.push_back({x, 8 * std::sin(x / 20) * std::cos(z / 25), z});
      if (row < side && column < side)
        mesh.indices.insert(mesh.indices.end(), {at, below, below + 1, at, below + 1, at + 1});
    }
  }
  return mesh;
}

// Each side starts from a file that the system has cached, and takes fresh memory for it.
void measureStoredMesh(Figures& figures, const SolverEntry& solver) {
  const TriangleMesh mesh = hillsOf(500);
  const std::function<void()> restoreOnJolt = bareJoltRestore(mesh);
  const std::filesystem::path file = std::filesystem::temp_directory_path() /
                                     fmt::format("keel-{}.keelshape", std::random_device()());
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  const Shape source = mesh;
  figures.add("cook_ms", 1000 * secondsFor([&] {
                           world.removeBody(*world.addBody({.colliders = {{.shape = source}}}));
                         }));
  const std::vector<std::byte> bytes = world.saveShape(source).value();
  const auto sizeOf = [](const auto& piece) { return static_cast<std::streamsize>(piece.size()); };
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), sizeOf(bytes));

  std::vector<double> loads, restores, reads;
  for (int round = 0; round < 15; ++round) {
    PhysicsWorld level = *PhysicsWorld::create(solver.makeAdapter());
    returnFreeMemory();
    loads.push_back(secondsFor([&] {
      std::ifstream in(file, std::ios::binary);
      const Shape shape =
          loadShape(bytes.size(), [&](std::span<std::byte> piece) {
            return in.read(reinterpret_cast<char*>(piece.data()), sizeOf(piece)).good();
          }).value();
      level.addBody({.colliders = {{.shape = shape}}}).value();
    }));
    returnFreeMemory();
    restores.push_back(secondsFor(restoreOnJolt));
    returnFreeMemory();
    std::vector<char> whole;
    reads.push_back(secondsFor([&] {
      whole.resize(bytes.size());
      std::ifstream(file, std::ios::binary).read(whole.data(), sizeOf(whole));
    }));
  }
  std::filesystem::remove(file);
  figures.add("file_MB", static_cast<double>(bytes.size()) / 1e6);
  figures.add("load_ms", 1000 * median(loads));
  figures.add("restore_ms", 1000 * median(restores));
  figures.add("read_ms", 1000 * median(reads));
  figures.add("of_budget", median(loads) / (2 * median(restores) + median(reads)), atMost(1));
}
#endif

}  // namespace

void registerContent(const SolverEntry& solver) {
  addBenchmark(fmt::format("batches/{}", solver.name),
               [&solver](Figures& figures) { measureBatches(figures, solver); });
  if (solver.dimension == Dimension::Two) {
    for (const std::uint32_t side : {100U, 1000U}) {
      addBenchmark(fmt::format("tiles/{}/{}", side, solver.name),
                   [&solver, side](Figures& figures) { measureTiles(figures, solver, side); });
    }
    return;
  }
#ifdef KEEL_HAS_JOLT
  addBenchmark(
      fmt::format("stored_mesh/{}", solver.name),
      [&solver](Figures& figures) { measureStoredMesh(figures, solver); }, 3);
#endif
}

}  // namespace keel::bench
