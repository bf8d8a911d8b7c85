#include "programs/cli/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "keel/io/state_files.hpp"
#include "keel/io/svg.hpp"
#include "keel/limits.hpp"
#include "keel/world.hpp"
#include "programs/cli/report.hpp"
#include "programs/cli/tally.hpp"

namespace keel::cli {
namespace {

class Run {
 public:
  explicit Run(const RunOptions& options) : options_(options) {}

  Exit execute() {
    const Result<> writable = checkOutputs({{"FILE", options_.file}, {"--input", options_.input}},
                                           {{"--record", options_.record},
                                            {"--save", options_.save},
                                            {"--svg", options_.svg},
                                            {"--junit", options_.junit}});
    if (!writable) return refuse(writable.error());
    Result<PhysicsWorld> world = open();
    if (!world) return refuse(world.error());
    // With no input, an empty script lets the characters fall.
    Result<io::Script> script = options_.input.empty() ? io::Script::parse("{}", *world)
                                                       : io::Script::read(options_.input, *world);
    if (!script) return refuse(script.error());
    std::optional<io::FileRecorder> recorder;
    if (!options_.record.empty()) {
      Result<io::FileRecorder> started = io::FileRecorder::start(*world, options_.record);
      if (!started) return refuse(started.error());
      recorder = *std::move(started);
    }

    const std::optional<RunTally> tally = simulate(*world, *script);
    if (!writeOutputs(*world, *script, recorder, tally.has_value()) || scriptWasRefused_)
      return Exit::BadInput;
    if (!tally) return Exit::FailedCheck;
    const Exit written =
        deliver(options_.json ? jsonOf(*world, *tally) : summaryOf(*world, *tally));
    const bool allMet = std::ranges::all_of(tally->expectations, &io::CheckResult::passed);
    return soundness_.passed && allMet ? written : Exit::FailedCheck;
  }

 private:
  // Returns whether every output was written. One that fails does not cost the run the others.
  bool writeOutputs(const PhysicsWorld& world, const io::Script& script,
                    std::optional<io::FileRecorder>& recorder, bool canSave) {
    // A recording that ended during the run was reported then.
    bool allWritten = !recorder || recorder->status();
    const auto report = [&allWritten](const Result<>& written) {
      if (!written) reportError("error", written.error().message);
      allWritten = allWritten && written;
    };
    progress_.reset();
    if (recorder && allWritten) report(recorder->finish());
    if (canSave && !options_.save.empty())
      report(io::writeSnapshot(options_.save, *world.createSnapshot()));
    if (!options_.svg.empty()) report(io::writeSvg(options_.svg, world, trails_));
    if (!options_.junit.empty()) {
      std::vector<io::CheckResult> results = script.results(world);
      results.push_back(soundness_);
      const std::string& level = options_.file.empty() ? options_.load : options_.file;
      report(
          io::writeJUnit(options_.junit, options_.input.empty() ? level : options_.input, results));
    }
    return allWritten;
  }

  Result<PhysicsWorld> open() {
    if (!(options_.dt >= limits::kMinStep && options_.dt <= limits::kMaxStep)) {
      return Error{ErrorCode::InvalidArgument,
                   fmt::format("--dt is {}; it must be from {} to {} seconds", options_.dt,
                               limits::kMinStep, limits::kMaxStep)};
    }
    if (options_.load.empty()) return openScene();
    const Result<Snapshot> snapshot = io::readSnapshot(options_.load);
    if (!snapshot) return snapshot.error();
    Result<PhysicsWorld> world = options_.file.empty() ? openFor(*snapshot) : openScene();
    if (!world) return world;
    const auto restored = world->restoreSnapshot(
        *snapshot, {.mode = options_.portable ? Restore::Portable : Restore::Exact});
    if (restored) return world;
    Error error = inFile(options_.load, restored.error());
    if (error.message.find("Restore::Portable") != std::string::npos)
      error.message += " (--portable)";
    return error;
  }

  WorldOptions adjusted(WorldOptions settings) {
    settings.threads = options_.threads.value_or(settings.threads);
    settings.dispatch = Dispatch::InStep;  // With no listeners, events would pile up.
    settings.onDiagnostic = [this](const Diagnostic& diagnostic) { note(diagnostic); };
    return settings;
  }

  Result<PhysicsWorld> openFor(const Snapshot& snapshot) {
    const Result<AdapterFactory> make = solverFor(snapshot, options_.solver);
    if (!make) return inFile(options_.load, make.error());
    Result<PhysicsWorld> world = PhysicsWorld::create((*make)(), adjusted(snapshot.options()));
    return world ? std::move(world) : inFile(options_.load, world.error());
  }

  Result<PhysicsWorld> openScene() {
    if (options_.file.empty()) {
      return Error{ErrorCode::InvalidArgument,
                   "FILE is required, unless --load is given (see keel run --help)"};
    }
    const Result<Level> level = readLevel(options_.file, options_.gltf);
    if (!level) return level.error();
    Result<PhysicsWorld> world =
        buildLevel(level->scene, options_.solver, adjusted(level->scene.options), options_.file);
    if (!world) return world;
    for (const std::string& warning : level->warnings) reportError("warning", warning);
    return world;
  }

  // A script counts steps as the world does, and so from a snapshot's beginning.
  std::uint64_t stepsToTake(const PhysicsWorld& world, const io::Script& script) const {
    const std::uint64_t taken = options_.input.empty() ? 0 : world.stepCount();
    return options_.steps.value_or(script.lastStep() - std::min(taken, script.lastStep()));
  }

  // Steps the world. Returns nothing if an action or a step failed, which has been reported.
  std::optional<RunTally> simulate(PhysicsWorld& world, io::Script& script) {
    Tallier tallier(world, !options_.load.empty(), options_.events);
    const std::uint64_t steps = stepsToTake(world, script);
    progress_.emplace(steps);
    for (std::uint64_t done = 1; done <= steps; ++done) {
      step_ = world.stepCount() + 1;
      if (!act(world, script) || !world.step(options_.dt)) return std::nullopt;
      script.afterStep(world);
      tallier.countStep(world);
      if (!options_.svg.empty()) trails_.record(world);
      progress_->update(done);
    }
    RunTally tally = tallier.finish(world);
    tally.seconds = progress_->elapsedSeconds();
    tally.expectations = script.results(world);
    progress_.reset();
    return tally;
  }

  bool act(PhysicsWorld& world, io::Script& script) {
    isActing_ = true;
    const Result<> acted = script.beforeStep(world, options_.dt);
    isActing_ = false;
    if (acted) return true;
    scriptWasRefused_ = !options_.input.empty();
    const Error error = scriptWasRefused_ ? inFile(options_.input, acted.error()) : acted.error();
    note({Severity::Error, error.code, error.message});
    return false;
  }

  // Prints a diagnostic. An error while loading or acting also comes back as a result, and is
  // printed from there.
  void note(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::Error;
    if (error && (!progress_ || isActing_)) return;
    if (progress_) progress_->clear();
    reportError(error ? "error" : "warning", diagnostic.message);
    if (!error || !std::exchange(soundness_.passed, false)) return;
    soundness_.step = step_;
    soundness_.found = diagnostic.message;
  }

  const RunOptions& options_;
  std::optional<Progress> progress_;  // Set only while stepping.
  io::Trails trails_;
  std::uint64_t step_{};
  bool isActing_{}, scriptWasRefused_{};
  io::CheckResult soundness_{.name = "the level runs without an error", .passed = true};
};

}  // namespace

Exit run(const RunOptions& options) { return Run(options).execute(); }

}  // namespace keel::cli
