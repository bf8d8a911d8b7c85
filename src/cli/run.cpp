#include "cli/run.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/report.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/limits.hpp"
#include "keel/world.hpp"

namespace keel::cli {
namespace {

class Run {
 public:
  explicit Run(const RunOptions& options) : options_(options) {}

  Exit execute() {
    Result<PhysicsWorld> world = load();
    if (!world) {
      tell("error", world.error().message);
      return Exit::BadInput;
    }
    const std::optional<RunTally> tally = simulate(*world);
    if (!tally) return Exit::FailedCheck;
    const Exit written = deliver(options_.json ? jsonOf(*world) : summaryOf(*world, *tally));
    return faulted_ ? Exit::FailedCheck : written;
  }

 private:
  Result<PhysicsWorld> load() {
    if (!(options_.dt >= limits::kMinStep && options_.dt <= limits::kMaxStep)) {
      return Error{ErrorCode::InvalidArgument,
                   fmt::format("--dt is {}; it must be from {} to {} seconds", options_.dt,
                               limits::kMinStep, limits::kMaxStep)};
    }
    Result<io::Scene> scene = io::readScene(options_.file);
    if (!scene) return scene.error();
    auto adapter = chooseSolver(options_.solver, *scene->options.dimension);
    if (!adapter) return adapter.error();

    WorldOptions& settings = scene->options;
    settings.threads = options_.threads.value_or(settings.threads);
    settings.dispatch = Dispatch::InStep;  // nothing listens, so events would only pile up
    settings.onDiagnostic = [this](const Diagnostic& diagnostic) { note(diagnostic); };

    Result<PhysicsWorld> world = PhysicsWorld::create(std::move(*adapter), settings);
    if (!world) return inFile(world.error());
    if (const auto ids = io::addScene(*world, *scene); !ids) return inFile(ids.error());
    return world;
  }

  Error inFile(const Error& error) const {
    return {error.code, options_.file + ": " + error.message};
  }

  // Empty if a step failed, which the world has reported.
  std::optional<RunTally> simulate(PhysicsWorld& world) {
    const std::size_t bodiesAtStart = world.bodyCount();
    RunTally tally;
    progress_.emplace(options_.steps);
    for (std::uint64_t done = 1; done <= options_.steps; ++done) {
      if (!world.step(options_.dt)) return std::nullopt;
      tally.collisions += world.events<CollisionStart>().size();
      tally.triggers += world.events<TriggerEnter>().size();
      progress_->update(done);
    }
    tally.seconds = progress_->elapsedSeconds();
    tally.fallen = bodiesAtStart - world.bodyCount();
    progress_.reset();
    return tally;
  }

  // An error while loading comes back as a result, and is told from there.
  void note(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::Error;
    if (error && !progress_) return;
    if (progress_) progress_->clear();
    tell(error ? "error" : "warning", diagnostic.message);
    faulted_ = faulted_ || error;
  }

  const RunOptions& options_;
  std::optional<Progress> progress_;  // only while stepping
  bool faulted_{};
};

}  // namespace

Exit run(const RunOptions& options) { return Run(options).execute(); }

}  // namespace keel::cli
