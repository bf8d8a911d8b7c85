#include "programs/sandbox/session.hpp"

#include <utility>

#include "keel/io/scene_file.hpp"
#include "keel/io/state_files.hpp"
#include "programs/cli/console.hpp"
#include "programs/cli/opening.hpp"

namespace keel::sandbox {

Result<std::unique_ptr<Session>> Session::open(const std::filesystem::path& file,
                                               const Opening& how) {
  auto session = std::make_unique<Session>();
  session->file_ = file;
  const Result<> opened =
      io::isReplayFile(file) ? session->openReplay(how.solver) : session->openScene(how);
  if (!opened) return opened.error();
  session->panel.noteStep(session->world());
  return session;
}

std::filesystem::path Session::savedAs() const {
  return file_.stem().extension() == ".tuned"
             ? file_
             : std::filesystem::path(file_).replace_extension(".tuned.json");
}

Result<> Session::openScene(const Opening& how) {
  Result<cli::Level> level = cli::readLevel(file_, how.gltf);
  if (!level) return level.error();
  io::Scene& scene = level->scene;

  panel = TuningPanel({.onSave = [this](PhysicsWorld& tuned) {
    const Result<io::Scene> described = io::sceneOf(tuned);
    return described ? io::writeScene(savedAs(), *described) : described.error();
  }});
  scene.options.dispatch = Dispatch::InStep;
  scene.options.onDiagnostic = panel.diagnosticSink();
  Result<PhysicsWorld> made =
      cli::buildLevel(scene, how.solver, scene.options, io::Path(file_).text());
  if (!made) return made.error();
  world_ = *std::move(made);
  for (const std::string& warning : level->warnings)
    world_->report({Severity::Warning, ErrorCode::Unsupported, warning});
  return {};
}

Result<> Session::openReplay(const std::string& solver) {
  const Result<Replay> replay = io::readReplay(file_);
  if (!replay) return replay.error();
  const Result<AdapterFactory> make = cli::solverFor(replay->start(), solver);
  if (!make) return make.error();

  panel = TuningPanel({.timelineBytes = 0});  // A replay is its own timeline.
  Result<ReplayPlayer> made =
      ReplayPlayer::create(*replay, {.makeAdapter = *make, .onDiagnostic = panel.diagnosticSink()});
  if (!made) return cli::inFile(io::Path(file_).text(), made.error());
  player = *std::move(made);
  return replay->forEachStep([this](const ReplayStep& first) {
    stepper_ = FixedStepper(first.dt);
    return false;
  });
}

void Session::advance(double frameSeconds) {
  panel.advance(world(), stepper_, frameSeconds, [this](float dt) { step(dt); });
}

void Session::step(float dt) {
  if (player) {
    if (player->atEnd() || !player->step()) panel.setPaused(true);
    return;
  }
  pull.apply(*world_);
  walkers.move(*world_, dt);
  drivers.drive(*world_);
  if (!world_->step(dt)) panel.setPaused(true);
}

}  // namespace keel::sandbox
