// What saving, restoring and hashing cost, in steps of a pile of 1,000 awake boxes.
//
// The pile alone and the pile among 20,000 static bodies take turns, and both are divided by the
// step of the first, so that what the static bodies add is not hidden by a slower step.
#include <benchmark/benchmark.h>

#include <string>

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

  void report(benchmark::State& state, const std::string& prefix, double unit) const {
    state.counters[prefix + "save"] = median(save_) / unit;
    state.counters[prefix + "save_core"] = median(coreSave_) / unit;
    state.counters[prefix + "restore"] = median(restore_) / unit;
    state.counters[prefix + "restore_core"] = median(coreRestore_) / unit;
    state.counters[prefix + "hash"] = median(hash_) / unit;
  }

 private:
  double inSolver_{};
  PhysicsWorld world_;
  SnapshotRing ring_{8};
  std::vector<double> step_, hash_, save_, coreSave_, restore_, coreRestore_;
};

void measureRollback(benchmark::State& state, const SolverEntry& solver) {
  while (state.KeepRunning()) {
    Rollbacks alone(solver, 0);
    Rollbacks amongStatics(solver, 20'000);
    for (int round = 0; round < 60; ++round) {
      alone.sample();
      amongStatics.sample();
    }
    state.counters["step_ms"] = 1000 * alone.step();
    alone.report(state, "", alone.step());
    amongStatics.report(state, "static_", alone.step());
  }
}

}  // namespace

void registerRollback() {
  for (const SolverEntry& solver : kSolvers) {
    if (!solver.makeAdapter()->capabilities().features.contains(Feature::ExactRestore)) continue;
    const std::string name = std::string("rollback/") + solver.name;
    benchmark::RegisterBenchmark(name.c_str(), measureRollback, solver)
        ->Iterations(1)
        ->Unit(benchmark::kSecond);
  }
}

}  // namespace keel::bench
