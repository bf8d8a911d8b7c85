// What netcode costs: a rollback through a session, and a server's and a client's work for a tick.
#include <array>
#include <cmath>
#include <keel/net.hpp>
#include <optional>
#include <string>
#include <utility>

#include "figures.hpp"
#include "heap.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

// Two peers on a pile of awake boxes. Input changes in every frame, and is 8 frames old when it
// arrives. An update that is given no time does only the rollback.
class Duet {
 public:
  Duet(const SolverEntry& solver, int boxes) {
    for (int seat = 0; seat < 2; ++seat) {
      Peer& peer = peers_[static_cast<std::size_t>(seat)];
      PhysicsWorld& world = peer.world.emplace(
          *PhysicsWorld::create(solver.makeAdapter(), {.sleeping = {.enabled = false}}));
      const BodyId pushed = world.addBodies(scenes::pile(solver.dimension, boxes))->back();
      for (int settling = 0; settling < 240; ++settling) world.step(kStepSeconds);
      const auto advance = [this, &world, pushed](const net::Frame<float>& frame) {
        world.body(pushed).applyForce({frame.input(0) + frame.input(1), 0});
        inSteps_ += secondsFor([&world] { world.step(kStepSeconds); });
      };
      peer.timeline = *net::Timeline<float>::create(world, {.advance = advance}, {.window = 10});
      peer.timeline->on<CollisionStart>([](const auto& /*event*/, const auto& /*notice*/) {});
      const auto send = [this](net::Address to, auto packet) { network_.send(1 - to, to, packet); };
      peer.session = *net::Session<float>::create(
          *peer.timeline, {.self = seat, .players = {0, 1}, .send = send, .inputDelay = 0});
    }
  }

  /// Returns the first peer's rollback over its steps, or 0 unless that was of 8 frames.
  double tick() {
    network_.advance(1.0 / 60, [this](net::Address from, net::Address to, auto packet) {
      peers_[to].session->receive(from, packet);
    });
    const auto read = [this] { return static_cast<float>(++presses_ % 7) / 100; };
    net::Session<float>& session = *peers_[0].session;
    const std::uint64_t before = session.statistics().resimulatedFrames;
    inSteps_ = 0;
    const double whole = secondsFor([&] { session.update(0, read); });
    const double steps = inSteps_;
    const bool isOfEight = session.statistics().resimulatedFrames == before + 8;
    for (Peer& peer : peers_) peer.session->update(1.0 / 60, read);
    return isOfEight ? whole / steps : 0;
  }

 private:
  struct Peer {
    std::optional<PhysicsWorld> world;
    std::optional<net::Timeline<float>> timeline;
    std::optional<net::Session<float>> session;
  };

  net::SimulatedNetwork network_{{.latency = 7.5 / 60}};
  std::array<Peer, 2> peers_;
  double inSteps_{};
  int presses_{};
};

void measureSession(Figures& figures, const SolverEntry& solver) {
  for (const int boxes : {1000, 100}) {
    Duet duet(solver, boxes);
    for (int warming = 0; warming < 80; ++warming) duet.tick();
    std::vector<double> ratios;
    ratios.reserve(40);
    std::vector<double> allocations;
    allocations.reserve(40);
    for (int round = 0; round < 40; ++round) {
      const HeapWatch heap;
      if (const double ratio = duet.tick(); ratio > 0) ratios.push_back(ratio);
      allocations.push_back(static_cast<double>(heap.allocations));
    }
    if (ratios.empty()) return figures.fail("no rollback was of 8 frames");
    const std::string suffix = "_" + std::to_string(boxes);
    figures.add("eight_frames" + suffix, median(ratios), atMost(1.15));
    figures.add("allocations" + suffix, median(allocations), atMost(0));
  }
}

Shape rollingGround(Dimension dimension) {
  const std::uint32_t side = dimension == Dimension::Two ? 20'001 : 513;
  Polyline line;
  HeightField field{side, side, {}, {512, 1, 512}};
  for (std::uint32_t at = 0; at < (dimension == Dimension::Two ? side : side * side); ++at) {
    field.heights.push_back(0.2F * std::sin(static_cast<float>(at % side) * 0.13F));
    line.points.push_back({static_cast<float>(at) / 4 - 2500, field.heights.back()});
  }
  return dimension == Dimension::Two ? Shape(line) : Shape(field);
}

template <class F>
double medianMilliseconds(F&& work) {
  std::vector<double> samples(15);
  for (double& sample : samples) sample = 1000 * secondsFor(work);
  return median(samples);
}

// 500 crates on a terrain, first all awake and then all but 10 asleep.
void measureServer(Figures& figures, const SolverEntry& solver) {
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  const auto capture = [&world] { return *world.createSnapshot(Restore::Portable); };
  const auto kilobytes = [](const std::vector<std::byte>& bytes) {
    return static_cast<double>(bytes.size()) / 1000;
  };
  world.addBody({.colliders = {{.shape = rollingGround(solver.dimension)}}});
  const Character hero = *world.addCharacter({.position = {-9, 1}});
  const Snapshot level = capture();
  std::vector<RigidBody> crates;
  const int columns = solver.dimension == Dimension::Two ? 500 : 25;
  for (int at = 0; at < 500; ++at) {
    const int row = at / columns;
    crates.push_back(*world.addBody(
        {.type = BodyType::Dynamic,
         .position = Vec3{static_cast<float>(at % columns), 0.33F, static_cast<float>(row)} * 3.1F,
         .angularVelocity = {0, 0, 0.5F},
         .colliders = {{.shape = scenes::block(solver.dimension, {0.5F, 0.5F, 0.5F})}}}));
  }
  net::CharacterPredictor<float> predictor(world, hero, [](Character who, float speed) {
    who.moveAndSlide({speed, -1}, kStepSeconds);
  });
  SnapshotRing history(16, Restore::Portable);
  std::vector<std::byte> state;
  for (int tick = 0; tick < 28; ++tick) {
    if (tick == 16) state = hero.saveState();
    predictor.predict(-3).value();
    world.step(kStepSeconds);
    benchmark::DoNotOptimize(history.capture(world));
  }
  figures.add("whole_kB", kilobytes(world.createSnapshot()->toBytes()));
  figures.add("without_level_kB", kilobytes(capture().toDelta(level)), atMost(40));
  figures.add("correct_12_ms", medianMilliseconds([&] { predictor.correct(16, state); }));
  const QueryFilter past{.at = *history.at(20.5)};
  figures.add("past_ray_ms", medianMilliseconds([&] {
                world.raycast({{-3, 0.7F}, {1, 0}, 100}, past);
              }));

  while (!world.movedBodies().empty() && world.time() < 20) world.step(kStepSeconds);
  const Snapshot asleep = capture();
  for (std::size_t at = 0; at < 10; ++at) crates[at * 47].applyImpulse({1, 4});
  for (int tick = 0; tick < 3; ++tick) world.step(kStepSeconds);
  const Snapshot now = capture();
  const Snapshot base = *Snapshot::fromDelta(asleep.toDelta(level), level);
  std::vector<std::byte> delta;
  figures.add("write_ms", medianMilliseconds([&] { delta = now.toDelta(asleep); }));
  figures.add("ten_awake_kB", kilobytes(delta), atMost(2));
  figures.add(
      "step_and_apply_ms", medianMilliseconds([&] {
        world.step(kStepSeconds);
        world.restoreSnapshot(*Snapshot::fromDelta(delta, base), {Restore::Incremental}).value();
      }));
}

}  // namespace

void registerNetcode(const SolverEntry& solver) {
  addBenchmark(std::string("client_server/") + solver.name,
               [&solver](Figures& figures) { measureServer(figures, solver); });
  if (!solver.makeAdapter()->capabilities().features.contains(Feature::ExactRestore)) return;
  addBenchmark(std::string("session/") + solver.name,
               [&solver](Figures& figures) { measureSession(figures, solver); });
}

}  // namespace keel::bench
