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

// The top speed of a falling character, in metres a second.
constexpr float kTerminalSpeed = 55;

class Run {
 public:
  explicit Run(const RunOptions& options) : options_(options) {}

  Exit execute() {
    const Result<> writable = checkOutputs(
        {"FILE", options_.file},
        {{"--record", options_.record}, {"--save", options_.save}, {"--svg", options_.svg}});
    if (!writable) return refuse(writable.error());
    Result<PhysicsWorld> world = open();
    if (!world) return refuse(world.error());
    std::optional<io::FileRecorder> recorder;
    if (!options_.record.empty()) {
      Result<io::FileRecorder> started = io::FileRecorder::start(*world, options_.record);
      if (!started) return refuse(started.error());
      recorder = *std::move(started);
    }

    const std::optional<RunTally> tally = simulate(*world);
    if (!writeOutputs(*world, recorder, tally.has_value())) return Exit::BadInput;
    if (!tally) return Exit::FailedCheck;
    const Exit written =
        deliver(options_.json ? jsonOf(*world, *tally) : summaryOf(*world, *tally));
    return faulted_ ? Exit::FailedCheck : written;
  }

 private:
  // Returns whether every output was written. One that fails does not cost the run the others.
  bool writeOutputs(const PhysicsWorld& world, std::optional<io::FileRecorder>& recorder,
                    bool canSave) {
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

  Result<PhysicsWorld> create(std::unique_ptr<SolverAdapter> adapter, WorldOptions settings,
                              const std::string& file) {
    settings.threads = options_.threads.value_or(settings.threads);
    settings.dispatch = Dispatch::InStep;  // With no listeners, events would pile up.
    settings.onDiagnostic = [this](const Diagnostic& diagnostic) { note(diagnostic); };
    Result<PhysicsWorld> world = PhysicsWorld::create(std::move(adapter), settings);
    return world ? std::move(world) : inFile(file, world.error());
  }

  Result<PhysicsWorld> openFor(const Snapshot& snapshot) {
    const Result<AdapterFactory> make = solverFor(snapshot, options_.solver);
    if (!make) return inFile(options_.load, make.error());
    return create((*make)(), snapshot.options(), options_.load);
  }

  Result<PhysicsWorld> openScene() {
    if (options_.file.empty()) {
      return Error{ErrorCode::InvalidArgument,
                   "FILE is required, unless --load is given (see keel run --help)"};
    }
    const Result<Level> level = readLevel(options_.file, options_.gltf);
    if (!level) return level.error();
    const io::Scene& scene = level->scene;
    Result<SolverChoice> solver = chooseSolver(options_.solver, scene);
    if (!solver) return solver.error();
    Result<PhysicsWorld> world = create(std::move(solver->adapter), scene.options, options_.file);
    if (!world) return world;
    const Result<io::SceneIds> ids = io::addScene(*world, scene);
    if (!ids) return inFile(options_.file, ids.error());
    for (const std::string& warning : level->warnings) reportError("warning", warning);
    return world;
  }

  // Steps the world. Returns nothing if a step failed, which the world has reported.
  std::optional<RunTally> simulate(PhysicsWorld& world) {
    Tallier tallier(world, !options_.load.empty());
    const std::vector<BodyId> characters = world.characters();
    progress_.emplace(options_.steps);
    for (std::uint64_t done = 1; done <= options_.steps; ++done) {
      dropCharacters(world, characters);
      if (!world.step(options_.dt)) return std::nullopt;
      tallier.countStep(world);
      if (!options_.svg.empty()) trails_.record(world);
      progress_->update(done);
    }
    RunTally tally = tallier.finish(world);
    tally.seconds = progress_->elapsedSeconds();
    progress_.reset();
    return tally;
  }

  // Applies gravity to the characters, which nobody steers. Their speed is taken from the world, so
  // that a run continues from a snapshot as it would have without one.
  void dropCharacters(PhysicsWorld& world, const std::vector<BodyId>& characters) const {
    const float fastest = world.fromSiLength(kTerminalSpeed);
    for (const BodyId id : characters) {
      const Character character = world.character(id);
      if (!character.valid() || !character.body().enabled()) continue;
      const Vec3 up = character.up();
      const float before = character.grounded() ? 0 : dot(character.body().linearVelocity(), up);
      const float fall = std::min(before, 0.0F) + dot(*world.options().gravity, up) * options_.dt;
      character.moveAndSlide(up * std::clamp(fall, -fastest, fastest), options_.dt);
    }
  }

  // Prints a diagnostic. An error while loading also comes back as a result, and is printed from
  // there.
  void note(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::Error;
    if (error && !progress_) return;
    if (progress_) progress_->clear();
    reportError(error ? "error" : "warning", diagnostic.message);
    faulted_ = faulted_ || error;
  }

  const RunOptions& options_;
  std::optional<Progress> progress_;  // Set only while stepping.
  io::Trails trails_;
  bool faulted_{};
};

}  // namespace

Exit run(const RunOptions& options) { return Run(options).execute(); }

}  // namespace keel::cli
