#include "programs/cli/diff.hpp"

#include <fmt/format.h>

#include <cmath>

#include "keel/io/state_files.hpp"
#include "programs/cli/json_text.hpp"
#include "programs/cli/playing.hpp"

namespace keel::cli {
namespace {

// A scene stands for its world before the first step.
Result<io::StateFile> readForDiff(const std::string& file) {
  Result<io::StateFile> state = io::readStateFile(file);
  if (state || !(file.ends_with(".json") || io::isGltfFile(file))) return state;
  const Result<Level> level = readLevel(file, {});
  if (!level) return level.error();
  const Result<PhysicsWorld> world = buildQuietly(level->scene, kAutoSolver, file);
  if (!world) return world.error();
  return io::StateFile{.snapshot = *world->createSnapshot()};
}

// A replay that is compared with a snapshot stands for its world at the snapshot's step.
Result<Snapshot> snapshotOf(const io::StateFile& own, const Snapshot& other,
                            const std::string& file) {
  if (!own.replay) return own.snapshot;
  const Result<std::size_t> position = positionOfStep(*own.replay, other.stepCount(), file);
  if (!position) return position.error();
  Result<ReplayPlayer> player = playerFor(*own.replay, file);
  if (!player) return player.error();
  warnOfLimits(*player);
  if (const Result<> there = player->seek(*position); !there) return inFile(file, there.error());
  return player->world().createSnapshot();
}

Result<std::vector<Difference>> compare(const DiffOptions& options) {
  if (const float most = options.comparing.tolerance.value_or(0);
      !std::isfinite(most) || most < 0) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("--tolerance is {}; it must be a number, 0 or more", most)};
  }
  const Result<io::StateFile> a = readForDiff(options.first);
  if (!a) return a.error();
  const Result<io::StateFile> b = readForDiff(options.second);
  if (!b) return b.error();
  if (a->replay && b->replay) {
    Result<ReplayPlayer> first = playerFor(*a->replay, options.first);
    if (!first) return first.error();
    Result<ReplayPlayer> second = playerFor(*b->replay, options.second);
    return second ? listDifferences(*first, *second, options.comparing) : second.error();
  }
  const Result<Snapshot> first = snapshotOf(*a, b->snapshot, options.first);
  if (!first) return first.error();
  const Result<Snapshot> second = snapshotOf(*b, a->snapshot, options.second);
  if (!second) return second.error();
  return listDifferences(*first, *second, options.comparing);
}

std::string differencesAsText(const std::vector<Difference>& all,
                              const DifferenceOptions& options) {
  std::string text;
  for (const Difference& each : all) text += printable(toString(each)) + "\n";
  if (!all.empty()) return text;
  return options.tolerance ? fmt::format("no difference of more than {}\n", *options.tolerance)
                           : "no difference\n";
}

// The keys of the first difference also stand at the top.
std::string differencesAsJson(const std::vector<Difference>& all) {
  if (all.empty()) return "{\"same\": true}\n";
  const auto keys = [](const Difference& each) {
    return fmt::format(R"("step": {}, "object": {}, "field": {}, "first": {}, "second": {})",
                       each.stepCount, toJson(each.object), toJson(each.field), toJson(each.first),
                       toJson(each.second));
  };
  return fmt::format("{{\"same\": false, {}, \"differences\": {}}}\n", keys(all.front()),
                     listOfObjects(all, keys));
}

}  // namespace

Exit diff(const DiffOptions& options) {
  const Result<std::vector<Difference>> all = compare(options);
  if (!all) return refuse(all.error());
  const Exit written =
      deliver(options.json ? differencesAsJson(*all) : differencesAsText(*all, options.comparing));
  return all->empty() ? written : Exit::FailedCheck;
}

}  // namespace keel::cli
