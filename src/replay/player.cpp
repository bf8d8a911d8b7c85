// Playing a replay.
#include <algorithm>
#include <utility>

#include "core/access.hpp"
#include "replay/replay_reader.hpp"
#include "replay/writes.hpp"
#include "snapshot/snapshots.hpp"

namespace keel {
namespace detail {

struct Playback : HookedObject {
  Playback(const Replay& played, const ReplayData& contents, ReplayOptions given)
      : replay(played), data(contents), options(std::move(given)), reader(contents) {}

  Replay replay;
  const ReplayData& data;
  ReplayOptions options;
  ReplayReader reader;

  std::optional<PhysicsWorld> world{};
  bool restoresExactly{}, exact{};
  ReplayPlace place{};
  std::string hook{};  // the name of the one that the world has
  std::optional<Divergence> divergence{};
};

}  // namespace detail

namespace {

using namespace detail;

// Returns an empty hook if the options have none of that name.
ContactHook hookNamed(const std::string& name, const ReplayOptions& options) {
  const auto hook = std::ranges::find(options.contactHooks, name, &ContactHook::name);
  return name.empty() || hook == options.contactHooks.end() ? ContactHook{} : *hook;
}

bool checkGameCode(const Playback& playback, Checker& check) {
  const ReplayOptions& options = playback.options;
  const auto lacks = [&check](const char* field, const std::string& name) {
    return check.refuse(ErrorCode::Incompatible, field,
                        "has no \"{}\", which the replay used; it must be registered", name);
  };
  for (const std::string& name : playback.data.hooks) {
    if (!hookNamed(name, options).call) return lacks("contactHooks", name);
  }
  for (const std::string& name : playback.data.definitions.laws) {
    if (!options.fieldLaws.contains(name)) return lacks("fieldLaws", name);
  }
  return true;
}

Result<> makeWorld(Playback& playback) {
  const Snapshot& start = playback.replay.start();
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
  playback.hook.clear();
  return {};
}

// Makes the writes that follow `place`, and moves it past them and their step, if they have one.
// Returns that step's contact hook by name.
Result<std::string> makeWrites(Playback& playback, ReplayPlace& place) {
  Checker check("ReplayPlayer");
  std::optional<ReplayEntry> entry = playback.reader.readWrites(place, check);
  if (entry) {
    playWrites(*playback.world, entry->contents, {playback.reader, place, playback.restoresExactly},
               check);
  }
  if (!check.ok()) return conclude(worldOf(*playback.world), check).error();
  return std::move(entry->hook);
}

Result<> arriveAt(Playback& playback, ReplayPlace place) {
  playback.place = place;
  if (place.position < playback.data.length || !playback.data.complete) return {};
  const Result<std::string> written = makeWrites(playback, place);
  return written ? Result<>() : written.error();
}

// `place` must have a keyframe after its last step.
Result<> restoreKeyframe(Playback& playback, const ReplayPlace& place) {
  Checker check("ReplayPlayer");
  const Snapshot snapshot = playback.reader.keyframeBefore(place, check);
  if (snapshot.empty()) return conclude(worldOf(*playback.world), check);
  const Restore mode = playback.restoresExactly ? Restore::Exact : Restore::Portable;
  if (const auto restored =
          playback.world->restoreSnapshot(snapshot, {.mode = mode, .maxPoints = SIZE_MAX});
      !restored) {
    return restored.error();
  }
  playback.divergence.reset();
  return arriveAt(playback, place);
}

// Without exact restore, only a solver that has never run can repeat itself.
Result<> startOver(Playback& playback) {
  if (!playback.restoresExactly) {
    if (Result<> made = makeWorld(playback); !made) return made;
  }
  return restoreKeyframe(playback, playback.data.places.first());
}

// Goes to the last keyframe up to `position`, unless playing on from here is shorter.
Result<> skipTowards(Playback& playback, std::size_t position, Checker& check) {
  const std::size_t here = playback.place.position;
  if (!playback.restoresExactly) return position < here ? startOver(playback) : Result<>();
  std::optional<ReplayPlace> place = playback.reader.placeAt(position, check);
  if (place && position >= here && place->keyframePosition <= here) return {};
  if (place) place = playback.reader.placeAt(place->keyframePosition, check);
  return place ? restoreKeyframe(playback, *place) : conclude(worldOf(*playback.world), check);
}

// Fills `hashed`, if there is one, with the world as the step left it.
Result<> playStep(Playback& playback, Snapshot* hashed = nullptr) {
  PhysicsWorld& world = *playback.world;
  ReplayPlace after = playback.place;
  const Result<std::string> hook = makeWrites(playback, after);
  if (!hook) return hook.error();
  if (playback.hook != *hook) {
    playback.hook = *hook;
    world.setContactHook(hookNamed(*hook, playback.options));
  }
  const ReplayStep& recorded = after.lastStep;

  // A failure of the solver may be the very thing that was recorded, and a restore may follow it.
  const Result<> stepped = world.step(recorded.dt);
  const std::uint64_t hash = world.stateHash();
  if (hash != recorded.stateHash && !playback.divergence && !playback.replay.fromEarlierRelease()) {
    playback.divergence = {after.position, recorded.stepCount, recorded.stateHash, hash};
  }
  if (stepped && hashed != nullptr) *hashed = *world.createSnapshot();
  const Result<> arrived = arriveAt(playback, after);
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
  auto playback = std::make_unique<Playback>(replay, *replay.data_, std::move(options));
  Checker check("ReplayPlayer::create");
  if (!playback->options.makeAdapter)
    check.invalid("makeAdapter", "is empty; it must be a function");
  if (!check.ok() || !checkGameCode(*playback, check)) return check.error();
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
std::size_t ReplayPlayer::position() const { return playback_->place.position; }
bool ReplayPlayer::atEnd() const { return position() == playback_->data.length; }
const std::optional<Divergence>& ReplayPlayer::divergence() const { return playback_->divergence; }

Result<> ReplayPlayer::step() {
  Checker check("ReplayPlayer::step");
  if (atEnd()) check.refuse(ErrorCode::InvalidState, {}, "the replay is at its end");
  const Result<> ready = checkReady(*playback_, check);
  return ready ? playStep(*playback_) : ready;
}

Result<> ReplayPlayer::seek(std::size_t position) {
  Playback& playback = *playback_;
  Checker check("ReplayPlayer::seek");
  if (position > playback.data.length)
    check.invalid("position", "is {}; it must be at most {}", position, playback.data.length);
  Result<> outcome = checkReady(playback, check);
  if (outcome) outcome = skipTowards(playback, position, check);
  while (outcome && playback.place.position < position) outcome = playStep(playback);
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
