// Playing a replay.
#include <algorithm>
#include <utility>

#include "core/access.hpp"
#include "replay/replay_data.hpp"
#include "replay/writes.hpp"
#include "snapshot/snapshots.hpp"

namespace keel {
namespace detail {

struct Playback {
  Replay replay;
  const ReplayData& data;
  ReplayOptions options;
  std::vector<ContactHook> hooks{};  // as `data.hooks` lists them

  std::optional<PhysicsWorld> world{};
  bool restoresExactly{}, exact{};
  std::size_t position{};
  std::size_t hook{ReplayData::kNoHook};  // the one that the world has
  std::optional<Divergence> divergence{};
};

}  // namespace detail

namespace {

using namespace detail;

bool findGameCode(Playback& playback, Checker& check) {
  const ReplayOptions& options = playback.options;
  const auto lacks = [&check](const char* field, const std::string& name) {
    return check.refuse(ErrorCode::Incompatible, field,
                        "has no \"{}\", which the replay used; it must be registered", name);
  };
  for (const std::string& name : playback.data.hooks) {
    const auto hook = std::ranges::find(options.contactHooks, name, &ContactHook::name);
    if (hook == options.contactHooks.end() || !hook->call) return lacks("contactHooks", name);
    playback.hooks.push_back(*hook);
  }
  for (const std::string& name : playback.data.definitions.laws) {
    if (!options.fieldLaws.contains(name)) return lacks("fieldLaws", name);
  }
  return true;
}

Result<> makeWorld(Playback& playback) {
  const Snapshot& start = playback.data.start;
  WorldOptions options = start.options();
  options.determinism = Determinism::Off;
  options.threads = playback.options.threads;
  options.onDiagnostic = playback.options.onDiagnostic;
  Result<PhysicsWorld> made = PhysicsWorld::create(playback.options.makeAdapter(), options);
  if (!made) return made.error();
  for (const auto& [name, law] : playback.options.fieldLaws) {
    if (Result<> registered = made->registerFieldLaw(name, law); !registered) return registered;
  }

  const World& world = worldOf(*made);
  const SnapshotData& saved = *SnapshotAccess::read(start);
  Checker unreported("");
  playback.restoresExactly = checkCanRestoreExactly(world, saved, unreported);
  playback.exact = playback.restoresExactly ||
                   (start.stepCount() == 0 &&
                    checkSameSolver(saved.configuration(), *world.configuration, unreported));
  playback.world = *std::move(made);
  playback.hook = ReplayData::kNoHook;
  return {};
}

Result<> refuseMalformed(Playback& playback, const char* what) {
  Checker check("ReplayPlayer");
  check.refuse(ErrorCode::CorruptData, {}, "the replay has a malformed {} after {} steps", what,
               playback.position);
  return conclude(worldOf(*playback.world), check);
}

Result<> makeWrites(Playback& playback, std::span<const std::byte> writes) {
  if (playWrites(*playback.world, writes, playback.data.definitions, playback.restoresExactly))
    return {};
  return refuseMalformed(playback, "write");
}

Result<> arriveAt(Playback& playback, std::size_t position) {
  playback.position = position;
  return position == playback.data.steps.size() ? makeWrites(playback, playback.data.lastWrites)
                                                : Result<>{};
}

Result<> restoreKeyframe(Playback& playback, const ReplayData::Keyframe& keyframe) {
  const Snapshot snapshot =
      keyframe.position == 0 ? playback.data.start : playback.data.read(keyframe);
  if (snapshot.empty()) return refuseMalformed(playback, "keyframe");
  const Restore mode = playback.restoresExactly ? Restore::Exact : Restore::Portable;
  if (const auto restored =
          playback.world->restoreSnapshot(snapshot, {.mode = mode, .maxPoints = SIZE_MAX});
      !restored) {
    return restored.error();
  }
  playback.divergence.reset();
  return arriveAt(playback, keyframe.position);
}

// Without exact restore, only a solver that has never run can repeat itself.
Result<> startOver(Playback& playback) {
  if (!playback.restoresExactly) {
    if (Result<> made = makeWorld(playback); !made) return made;
  }
  return restoreKeyframe(playback, playback.data.keyframes.front());
}

// Fills `hashed`, if there is one, with the world as the step left it.
Result<> playStep(Playback& playback, Snapshot* hashed = nullptr) {
  PhysicsWorld& world = *playback.world;
  const ReplayData::Step& step = playback.data.steps[playback.position];
  const ReplayStep& recorded = playback.data.results[playback.position];
  if (Result<> written = makeWrites(playback, step.writes); !written) return written;
  if (std::exchange(playback.hook, step.hook) != step.hook) {
    world.setContactHook(step.hook != ReplayData::kNoHook ? playback.hooks[step.hook]
                                                          : ContactHook{});
  }

  // A failure of the solver may be the very thing that was recorded, and a restore may follow it.
  const Result<> stepped = world.step(recorded.dt);
  const std::uint64_t hash = world.stateHash();
  if (hash != recorded.stateHash && !playback.divergence && !playback.replay.fromEarlierRelease()) {
    playback.divergence = {playback.position + 1, recorded.stepCount, recorded.stateHash, hash};
  }
  if (stepped && hashed != nullptr) *hashed = *world.createSnapshot();
  const Result<> arrived = arriveAt(playback, playback.position + 1);
  return stepped ? arrived : stepped;
}

// Refuses a call that comes from the listeners of the player's own world.
Result<> checkReady(Playback& playback, Checker& check) {
  World& world = worldOf(*playback.world);
  checkIdle(world, check);
  return conclude(world, check);
}

}  // namespace

Result<ReplayPlayer> ReplayPlayer::create(const Replay& replay, ReplayOptions options) {
  auto playback = std::make_unique<Playback>(Playback{replay, *replay.data_, std::move(options)});
  Checker check("ReplayPlayer::create");
  if (!playback->options.makeAdapter)
    check.invalid("makeAdapter", "is empty; it must be a function");
  if (!check.ok() || !findGameCode(*playback, check)) return check.error();
  if (const Result<> started = startOver(*playback); !started) return started.error();
  if (replay.fromEarlierRelease()) {
    playback->world->report(
        {Severity::Warning, ErrorCode::Incompatible,
         "ReplayPlayer::create: the replay is from an earlier release of Keel, so it "
         "plays only approximately, and its hashes are not checked"});
  }
  return ReplayPlayer(std::move(playback));
}

ReplayPlayer::ReplayPlayer(std::unique_ptr<Playback> playback) : playback_(std::move(playback)) {}
ReplayPlayer::ReplayPlayer(ReplayPlayer&& other) noexcept = default;
ReplayPlayer& ReplayPlayer::operator=(ReplayPlayer&& other) noexcept = default;
ReplayPlayer::~ReplayPlayer() = default;

const Replay& ReplayPlayer::replay() const { return playback_->replay; }
PhysicsWorld& ReplayPlayer::world() { return *playback_->world; }
bool ReplayPlayer::exact() const { return playback_->exact && !replay().fromEarlierRelease(); }
std::size_t ReplayPlayer::position() const { return playback_->position; }
bool ReplayPlayer::atEnd() const { return position() == playback_->data.steps.size(); }
const std::optional<Divergence>& ReplayPlayer::divergence() const { return playback_->divergence; }

Result<> ReplayPlayer::step() {
  Checker check("ReplayPlayer::step");
  if (atEnd()) check.refuse(ErrorCode::InvalidState, {}, "the replay is at its end");
  const Result<> ready = checkReady(*playback_, check);
  return ready ? playStep(*playback_) : ready;
}

Result<> ReplayPlayer::seek(std::size_t position) {
  Playback& playback = *playback_;
  const ReplayData& data = playback.data;
  Checker check("ReplayPlayer::seek");
  if (position > data.steps.size())
    check.invalid("position", "is {}; it must be at most {}", position, data.steps.size());
  Result<> outcome = checkReady(playback, check);
  if (!outcome) return outcome;

  const auto& nearest = *std::prev(
      std::ranges::upper_bound(data.keyframes, position, {}, &ReplayData::Keyframe::position));
  const bool goesBack = position < playback.position;
  if (playback.restoresExactly && (goesBack || nearest.position > playback.position)) {
    outcome = restoreKeyframe(playback, nearest);
  } else if (goesBack) {
    outcome = startOver(playback);
  }
  while (outcome && playback.position < position) outcome = playStep(playback);
  return outcome;
}

Result<std::optional<Divergence>> ReplayPlayer::verify() {
  Checker check("ReplayPlayer::verify");
  Result<> outcome = checkReady(*playback_, check);
  if (outcome && position() > 0) outcome = startOver(*playback_);
  while (outcome && !atEnd() && !divergence()) outcome = playStep(*playback_);
  if (!outcome) return outcome.error();
  return divergence();
}

Result<Snapshot> detail::PlayerAccess::snapshotAt(ReplayPlayer& player, std::size_t position) {
  Snapshot hashed = player.replay().start();
  Result<> outcome = player.seek(position > 0 ? position - 1 : 0);
  if (outcome && position > 0) outcome = playStep(*player.playback_, &hashed);
  return outcome ? Result<Snapshot>(std::move(hashed)) : outcome.error();
}

}  // namespace keel
