// What saving, restoring and hashing cost, in steps of a pile of 1,000 awake boxes.
//
// The pile alone and the pile among 20,000 static bodies take turns, and both are divided by the
// step of the first, so that what the static bodies add is not hidden by a slower step.
#include <string>

#include "figures.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "tests/support/forwarding_adapter.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

// Tells the solver's part of a save or a restore from the core's.
class TimedState final : public conformance::ForwardingAdapter, SolverStateAccess {
 public:
  TimedState(std::unique_ptr<SolverAdapter> inner, double& seconds)
      : ForwardingAdapter(std::move(inner), std::make_shared<conformance::Tap>()),

        seconds_(seconds) {}

  SolverStateAccess* stateAccess() override { return this; }

 private:
  void saveState(std::vector<std::byte>& bytes) override {
    seconds_ = secondsFor([&] { solver().saveState(bytes); });
  }
  Result<> checkState(std::span<const std::byte> bytes) override {
    return solver().checkState(bytes);
  }
  void restoreState(std::span<const std::byte> bytes) override {
    seconds_ = secondsFor([&] { solver().restoreState(bytes); });
  }

  SolverStateAccess& solver() { return *ForwardingAdapter::stateAccess(); }

  double& seconds_;
};

class Rollbacks {
 public:
  Rollbacks(const SolverEntry& solver, int statics)
      : world_(*PhysicsWorld::create(std::make_unique<TimedState>(solver.makeAdapter(), inSolver_),
                                     {.sleeping = {.enabled = false}})) {
    world_.addBodies(scenes::scenery(solver.dimension, statics)).value();
    world_.addBodies(scenes::pile(solver.dimension, 1000)).value();
    for (int settling = 0; settling < 240; ++settling) world_.step(kStepSeconds);
  }

  // Three steps forward, and then one back.
  void sample() {
    for (int frame = 0; frame < 3; ++frame) {
      step_.push_back(secondsFor([this] { world_.step(kStepSeconds); }));
      hash_.push_back(secondsFor([this] { benchmark::DoNotOptimize(world_.stateHash()); }));
      save_.push_back(secondsFor([this] { benchmark::DoNotOptimize(ring_.capture(world_)); }));
      coreSave_.push_back(save_.back() - inSolver_);
    }
    restore_.push_back(
        secondsFor([this] { ring_.rollBack(world_, world_.stepCount() - 2).value(); }));
    coreRestore_.push_back(restore_.back() - inSolver_);
  }

  double step() const { return median(step_); }

  // Back eight frames and forward again, saving each, over what those eight steps first took.
  double resimulation() {
    constexpr int kFrames = 8;
    benchmark::DoNotOptimize(ring_.capture(world_));
    double steps = 0;
    for (int frame = 0; frame < kFrames; ++frame) {
      steps += secondsFor([this] { world_.step(kStepSeconds); });
      benchmark::DoNotOptimize(ring_.capture(world_));
    }
    return secondsFor([this] {
             ring_.rollBack(world_, world_.stepCount() - kFrames).value();
             for (int frame = 0; frame < kFrames; ++frame) {
               world_.step(kStepSeconds);
               benchmark::DoNotOptimize(ring_.capture(world_));
             }
           }) /
           steps;
  }

  // Only the pile alone has targets.
  void report(Figures& figures, const std::string& prefix, double unit) const {
    const auto target = [&prefix](double most) {
      return prefix.empty() ? std::optional(atMost(most)) : std::nullopt;
    };
    figures.add(prefix + "save", median(save_) / unit, target(0.3));
    figures.add(prefix + "save_core", median(coreSave_) / unit);
    figures.add(prefix + "restore", median(restore_) / unit, target(0.3));
    figures.add(prefix + "restore_core", median(coreRestore_) / unit);
    figures.add(prefix + "hash", median(hash_) / unit, target(0.05));
  }

 private:
  double inSolver_{};
  PhysicsWorld world_;
  SnapshotRing ring_{9};
  std::vector<double> step_, hash_, save_, coreSave_, restore_, coreRestore_;
};

void measureRollback(Figures& figures, const SolverEntry& solver) {
  Rollbacks alone(solver, 0);
  Rollbacks amongStatics(solver, 20'000);
  for (int round = 0; round < 60; ++round) {
    alone.sample();
    amongStatics.sample();
  }
  std::vector<double> resimulations(15);
  for (double& ratio : resimulations) ratio = alone.resimulation();
  figures.add("eight_frames", median(resimulations), atMost(1.4));
  figures.add("step_ms", 1000 * alone.step());
  alone.report(figures, "", alone.step());
  amongStatics.report(figures, "static_", alone.step());
}

}  // namespace

void registerRollback(const SolverEntry& solver) {
  if (!solver.makeAdapter()->capabilities().features.contains(Feature::ExactRestore)) return;
  addBenchmark(std::string("rollback/") + solver.name,
               [&solver](Figures& figures) { measureRollback(figures, solver); });
}

}  // namespace keel::bench
