// What 61 minutes of recording cost on disk, and what playing them costs in memory, in a level of
// 20,000 static bodies and in one of ten times that.
#include <fmt/format.h>

#include <filesystem>
#include <keel/io/state_files.hpp>
#include <random>
#include <vector>

#include "figures.hpp"
#include "heap.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

constexpr std::size_t kRecordedSteps = std::size_t{61} * 60 * 60;
constexpr int kUsualLevel = 20'000;

// Blocks on a grid, and beside them balls that drift and spin without ever sleeping.
PhysicsWorld levelToRecord(const SolverEntry& solver, int blocks, int balls) {
  const bool planar = solver.dimension == Dimension::Two;
  const Shape block = planar ? Shape(Rectangle{{0.5F, 0.5F}}) : Shape(Box{{0.5F, 0.5F, 0.5F}});
  const Shape ball = planar ? Shape(Circle{0.5F}) : Shape(Sphere{0.5F});
  std::vector<BodyDesc> bodies;
  for (int at = 0; at < blocks + balls; ++at) {
    const int row = at < blocks ? at / 500 : -1;
    BodyDesc& body = bodies.emplace_back(
        BodyDesc{.position = {static_cast<float>(at % 500 * 2), static_cast<float>(row * 2)},
                 .colliders = {{.shape = at < blocks ? block : ball}}});
    if (at < blocks) continue;
    body.type = BodyType::Dynamic;
    body.linearVelocity = {0, -0.1F};
    body.angularVelocity = {0, 0, 1};
    body.canSleep = false;
  }
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter(), {.gravity = kNoGravity});
  world.addBodies(bodies).value();
  return world;
}

void measurePlaying(Figures& figures, const SolverEntry& solver,
                    const std::filesystem::path& file) {
  const HeapWatch heap;
  std::optional<ReplayPlayer> player;
  figures.add("open_ms", 1000 * secondsFor([&] {
                           player =
                               *ReplayPlayer::create(*io::readReplay(file), {solver.makeAdapter});
                         }));
  if (player->verify().value() || player->position() != kRecordedSteps)
    figures.fail("It did not play to its end.");
  if (player->world().capabilities().features.contains(Feature::ExactRestore)) {
    figures.add("seek_ms", 1000 * secondsFor([&] {
                             if (!player->seek(kRecordedSteps / 2))
                               figures.fail("It did not seek.");
                           }));
  }
  figures.add("play_peak_MB", static_cast<double>(heap.peakBytes) / 1e6);
}

void measureRecording(Figures& figures, const SolverEntry& solver, int blocks, int balls) {
  const std::filesystem::path file = std::filesystem::temp_directory_path() /
                                     fmt::format("keel-bench-{}.replay", std::random_device{}());
  PhysicsWorld world = levelToRecord(solver, blocks, balls);
  io::FileRecorder recorder = *io::FileRecorder::start(world, file);
  for (std::size_t done = 0; done < kRecordedSteps; ++done) world.step(kStepSeconds);
  if (const Result<> finished = recorder.finish(); !finished)
    return figures.fail(finished.error().message);

  const bool hasTarget = blocks == kUsualLevel && balls == 0;
  figures.add("file_MB", static_cast<double>(file_size(file)) / 1e6,
              hasTarget ? std::optional(atMost(30)) : std::nullopt);
  figures.add("snapshot_MB", static_cast<double>(world.createSnapshot()->toBytes().size()) / 1e6);
  measurePlaying(figures, solver, file);
  remove(file);
}

}  // namespace

void registerRecording(const SolverEntry& solver) {
  for (const int blocks : {kUsualLevel, 10 * kUsualLevel}) {
    for (const int balls : {0, 100}) {
      addBenchmark(
          fmt::format("recording/{}/{}/{}", balls == 0 ? "idle" : "busy", blocks, solver.name),
          [=, &solver](Figures& figures) { measureRecording(figures, solver, blocks, balls); }, 1);
    }
  }
}

}  // namespace keel::bench
