#include "programs/cli/playing.hpp"

#include <fmt/format.h>

#include "keel/io/state_files.hpp"
#include "programs/cli/report.hpp"
#include "programs/cli/tally.hpp"

namespace keel::cli {
namespace {

Result<> playTo(ReplayPlayer& player, std::size_t end, bool listsEvents, RunTally& tally) {
  Progress progress(end);
  Tallier tallier(player.world(), true, listsEvents);
  while (player.position() < end && !player.divergence()) {
    if (Result<> played = player.step(); !played) return played;
    tallier.learnNames(player.world());
    tallier.countStep(player.world());
    progress.update(player.position());
  }
  tally = tallier.finish(player.world());
  tally.seconds = progress.elapsedSeconds();
  return {};
}

}  // namespace

Result<ReplayPlayer> playerFor(const Replay& recording, const std::string& file,
                               std::string_view solver, int threads) {
  const Result<AdapterFactory> make = solverFor(recording.start(), solver);
  if (!make) return inFile(file, make.error());

  // Diagnostics are ignored: a failure comes back as a result, and warnings were given during
  // recording.
  Result<ReplayPlayer> player = ReplayPlayer::create(
      recording,
      {.makeAdapter = *make, .threads = threads, .onDiagnostic = [](const Diagnostic&) {}});
  return player ? std::move(player) : inFile(file, player.error());
}

Result<std::size_t> positionOfStep(const Replay& recording, std::uint64_t step,
                                   const std::string& file) {
  const std::uint64_t first = recording.start().stepCount();
  std::uint64_t last = first;
  std::size_t position = 0;
  std::size_t found = 0;
  const Result<> read = recording.forEachStep([&](const ReplayStep& each) {
    ++position;
    last = each.stepCount;
    if (last == step) found = position;
    return true;
  });
  if (!read) return inFile(file, read.error());
  if (found > 0 || step == first) return found;
  return inFile(file, {ErrorCode::InvalidArgument,
                       fmt::format("it has no step {}; it goes from {} to {}", step, first, last)});
}

void warnOfLimits(ReplayPlayer& player) {
  const Replay& recording = player.replay();
  if (!recording.complete()) {
    reportError("warning", fmt::format("the recording was cut short, after {} whole steps",
                                       recording.length()));
  }
  if (recording.fromEarlierRelease()) {
    reportError("warning",
                "it is from an earlier release of Keel, which this one can only approximate");
  } else if (!player.exact()) {
    reportError(
        "warning",
        fmt::format("it was recorded on {} {} from step {}, and {} {} can only approximate it",
                    recording.start().adapterName(), recording.start().adapterVersion(),
                    recording.start().stepCount(), player.world().adapter().name(),
                    player.world().adapter().version()));
  }
}

Exit replay(const PlayOptions& options) {
  const Result<> writable = checkOutputs({{"FILE", options.file}}, {{"--save", options.save}});
  if (!writable) return refuse(writable.error());
  const Result<Replay> recording = io::readReplay(options.file);
  if (!recording) return refuse(recording.error());
  const Result<std::size_t> end =
      options.to ? positionOfStep(*recording, *options.to, options.file) : recording->length();
  if (!end) return refuse(end.error());
  Result<ReplayPlayer> player =
      playerFor(*recording, options.file, options.solver, options.threads);
  if (!player) return refuse(player.error());
  warnOfLimits(*player);

  RunTally tally;
  if (const Result<> played = playTo(*player, *end, options.events, tally); !played) {
    const Exit refused = refuse(inFile(options.file, played.error()));
    return played.error().code == ErrorCode::SolverFailed ? Exit::FailedCheck : refused;
  }
  PhysicsWorld& world = player->world();
  if (!options.save.empty()) {
    const Result<> saved = io::writeSnapshot(options.save, *world.createSnapshot());
    if (!saved) return refuse(saved.error());
  }
  tally.verdict = Verdict{player->position(), recording->complete(),
                          recording->fromEarlierRelease(), player->divergence()};
  const Exit written = deliver(options.json ? jsonOf(world, tally) : summaryOf(world, tally));
  return player->divergence() ? Exit::FailedCheck : written;
}

}  // namespace keel::cli
