#include "cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/report.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/limits.hpp"
#include "keel/world.hpp"

namespace keel::cli {
namespace {

// If no solver has all that the scene needs, one of its dimension is left to refuse it, since a
// world's refusal gives the path to the value at fault.
Result<SolverChoice> chooseSolver(std::string_view name, const io::Scene& scene) {
  const SolverRegistry registry = builtInSolvers();
  Result<SolverChoice> choice = registry.choose(name, io::needsOf(scene));
  if (choice) return choice;
  choice = registry.choose(name, {scene.options.dimension, Determinism::Off});
  if (choice || name != kAutoSolver) return choice;
  return Error{choice.error().code,
               fmt::format("{}. Install {} and build Keel again", choice.error().message,
                           scene.options.dimension == Dimension::Two ? "Box2D" : "Jolt")};
}

// The names of what a step may remove, which the world does not keep.
template <class Tag>
std::string nameIn(const auto& parts, const std::vector<Id<Tag>>& ids, Id<Tag> id) {
  const auto index = std::ranges::lower_bound(ids, id) - ids.begin();
  return parts[static_cast<std::size_t>(index)].desc.name;
}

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
    const Exit written =
        deliver(options_.json ? jsonOf(*world, *tally) : summaryOf(*world, *tally));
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
    Result<SolverChoice> solver = chooseSolver(options_.solver, *scene);
    if (!solver) return solver.error();

    WorldOptions& settings = scene->options;
    settings.threads = options_.threads.value_or(settings.threads);
    settings.dispatch = Dispatch::InStep;  // nothing listens, so events would only pile up
    settings.onDiagnostic = [this](const Diagnostic& diagnostic) { note(diagnostic); };

    Result<PhysicsWorld> world = PhysicsWorld::create(std::move(solver->adapter), settings);
    if (!world) return inFile(world.error());
    Result<io::SceneIds> ids = io::addScene(*world, *scene);
    if (!ids) return inFile(ids.error());
    scene_ = std::move(*scene);
    ids_ = std::move(*ids);
    return world;
  }

  Error inFile(const Error& error) const {
    return {error.code, options_.file + ": " + error.message};
  }

  // Empty if a step failed, which the world has reported.
  std::optional<RunTally> simulate(PhysicsWorld& world) {
    RunTally tally;
    progress_.emplace(options_.steps);
    for (std::uint64_t done = 1; done <= options_.steps; ++done) {
      if (!world.step(options_.dt)) return std::nullopt;
      countEvents(world, tally);
      progress_->update(done);
    }
    tally.seconds = progress_->elapsedSeconds();
    progress_.reset();

    // A body that fell in the last step has not been removed yet.
    std::erase_if(tally.fallen, [this](const Loss& loss) { return loss.step == options_.steps; });
    return tally;
  }

  void countEvents(const PhysicsWorld& world, RunTally& tally) const {
    tally.collisions += world.events<CollisionStart>().size();
    tally.triggers += world.events<TriggerEnter>().size();
    for (const FellOutOfWorld& fall : world.events<FellOutOfWorld>()) {
      tally.fallen.push_back(
          {nameIn(scene_.bodies, ids_.bodies, fall.body), serialOf(fall.body), world.stepCount()});
    }
    for (const JointBreak& snap : world.events<JointBreak>()) {
      const Loss joint{nameIn(scene_.joints, ids_.joints, snap.joint), serialOf(snap.joint),
                       world.stepCount()};
      tally.broken.push_back({joint, snap.force, snap.torque});
    }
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
  io::Scene scene_;
  io::SceneIds ids_;
  std::optional<Progress> progress_;  // only while stepping
  bool faulted_{};
};

}  // namespace

Exit run(const RunOptions& options) { return Run(options).execute(); }

}  // namespace keel::cli
