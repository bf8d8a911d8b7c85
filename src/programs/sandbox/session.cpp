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
  session->how_ = how;
  const Result<> opened = io::isReplayFile(file) ? session->openReplay() : session->openScene();
  if (!opened) return opened.error();
  session->panel.noteStep(session->world());
  return session;
}

bool Session::takeChangeOnDisk() {
  if (levelFile_) return levelFile_->takeChange();
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(file_, missing);
  return !missing && std::exchange(written_, written) != written;
}

// Keel writes no glTF, so such a level becomes a scene beside it, which is from then on the file.
std::filesystem::path Session::savedAs() const {
  return std::filesystem::path(file_).replace_extension(".tuned.json");
}

std::string Session::lossOnSave(const PhysicsWorld& level) const {
  if (levelFile_) return levelFile_->lossOnSave(level);
  std::error_code ignored;
  return std::filesystem::exists(savedAs(), ignored)
             ? "Saving would replace " + io::Path(savedAs().filename()).text() + "."
             : "";
}

Result<> Session::save(const PhysicsWorld& level) {
  if (levelFile_) return levelFile_->save(level);
  const Result<io::Scene> described = io::sceneOf(level);
  if (Result<> saved = described ? io::writeScene(savedAs(), *described) : described.error();
      !saved)
    return saved;
  Result<io::LevelFile> tracked = io::LevelFile::track(savedAs(), level);
  if (!tracked) return tracked.error();
  file_ = savedAs();
  levelFile_ = *std::move(tracked);
  return {};
}

Result<> Session::openScene() {
  panel = TuningPanel({.onRestore = [this](const RestoreReport& /*report*/) { walkers = {}; },
                       .onSave = [this](PhysicsWorld& kept) { return save(kept); },
                       .beforeSave = [this](const PhysicsWorld& kept) { return lossOnSave(kept); },
                       .onReload = [this] { return loadScene(); },
                       .hasFileChanged = [this] { return takeChangeOnDisk(); }});
  takeChangeOnDisk();
  return loadScene();
}

// A failure leaves the last level as it was.
Result<> Session::loadScene() {
  Result<cli::Level> level = cli::readLevel(file_, how_.gltf);
  if (!level) return level.error();
  io::Scene& scene = level->scene;
  scene.options.dispatch = Dispatch::InStep;
  scene.options.onDiagnostic = panel.diagnosticSink();
  Result<PhysicsWorld> made = cli::buildLevel(scene, how_.solver, scene.options, "");
  if (!made) return io::locateInFile(file_, made.error());
  for (const std::string& warning : level->warnings)
    made->report({Severity::Warning, ErrorCode::Unsupported, warning});

  std::optional<io::LevelFile> tracked;
  if (!io::isGltfFile(file_)) {
    Result<io::LevelFile> file = io::LevelFile::track(file_, *made);
    if (!file) return file.error();
    tracked = *std::move(file);
  }
  Result<PhysicsWorld> spare =
      cli::buildQuietly({.options = scene.options}, made->adapter().name(), "");
  if (Result<> kept = spare ? panel.keepLevel(*made, *std::move(spare)) : spare.error(); !kept)
    return kept;
  world_ = *std::move(made);
  levelFile_ = std::move(tracked);
  walkers = {};
  return {};
}

Result<> Session::openReplay() {
  const Result<Replay> replay = io::readReplay(file_);
  if (!replay) return replay.error();
  const Result<AdapterFactory> make = cli::solverFor(replay->start(), how_.solver);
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
  walkers.move(*world_, dt);
  drivers.drive(*world_);
  if (!world_->step(dt)) panel.setPaused(true);
}

}  // namespace keel::sandbox
