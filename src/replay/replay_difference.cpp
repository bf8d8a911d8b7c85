// Compares two replays: by their recorded hashes, and then by playing both to where those differ.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "keel/difference.hpp"
#include "keel/replay.hpp"
#include "replay/replay_data.hpp"

namespace keel {
namespace {

struct Moment {
  std::uint64_t stepCount{}, hash{};
  std::size_t position{};
};

// Returns the steps that were never rolled back, in ascending order.
Result<std::vector<Moment>> timelineOf(const Replay& replay) {
  std::vector<Moment> timeline;
  std::size_t position = 0;
  const Result<> read = replay.forEachStep([&](const ReplayStep& step) {
    while (!timeline.empty() && timeline.back().stepCount >= step.stepCount) timeline.pop_back();
    timeline.push_back({step.stepCount, step.stateHash, ++position});
    return true;
  });
  if (!read) return read.error();
  return timeline;
}

// Returns the timeline's moment at the same step if its hash differs, and otherwise null.
const Moment* differing(const std::vector<Moment>& timeline, const Moment& moment) {
  const auto found = std::ranges::lower_bound(timeline, moment.stepCount, {}, &Moment::stepCount);
  const bool differs =
      found != timeline.end() && found->stepCount == moment.stepCount && found->hash != moment.hash;
  return differs ? &*found : nullptr;
}

using Differences = std::vector<Difference>;

// How two worlds are compared, and whether their hashes must be the same too.
struct Comparing {
  std::function<Differences(const Snapshot&, const Snapshot&)> worlds;
  bool hashes{};
};

Result<Differences> explain(ReplayPlayer& first, const Moment& inFirst, ReplayPlayer& second,
                            const Moment& inSecond, const Comparing& compare) {
  const Result<Snapshot> a = detail::PlayerAccess::snapshotAt(first, inFirst.position);
  if (!a) return a.error();
  const Result<Snapshot> b = detail::PlayerAccess::snapshotAt(second, inSecond.position);
  if (!b) return b.error();

  // If the two snapshots agree here, the cause was in one of the machines and not in the writes.
  Differences found = compare.worlds(*a, *b);
  if (found.empty() && compare.hashes && !firstDifference(*a, *b)) {
    found.push_back({.object = "the recording",
                     .field = "stateHash",
                     .first = fmt::format("{:016x}", inFirst.hash),
                     .second = fmt::format("{:016x}", inSecond.hash)});
  }
  for (Difference& each : found) each.stepCount = inFirst.stepCount;
  return found;
}

Result<Differences> compareReplays(ReplayPlayer& first, ReplayPlayer& second,
                                   const Comparing& compare) {
  if (first.replay().fromEarlierRelease() != second.replay().fromEarlierRelease()) {
    return Error{ErrorCode::Incompatible,
                 "one replay is from an earlier release of Keel, so their hashes "
                 "cannot be compared"};
  }
  const Snapshot& startA = first.replay().start();
  const Snapshot& startB = second.replay().start();
  const Result<std::vector<Moment>> timelineA = timelineOf(first.replay());
  if (!timelineA) return timelineA.error();
  const Result<std::vector<Moment>> timelineB = timelineOf(second.replay());
  if (!timelineB) return timelineB.error();
  const std::vector<Moment>& a = *timelineA;
  const std::vector<Moment>& b = *timelineB;

  // Starts that differ are the cause only if the first step differs too, since one may hold writes
  // that the other made next.
  const bool rejoin = !a.empty() && !b.empty() && a.front().stepCount == b.front().stepCount &&
                      a.front().hash == b.front().hash;
  if (!rejoin && startA.stepCount() == startB.stepCount()) {
    if (Differences found = compare.worlds(startA, startB); !found.empty()) return found;
  }

  Result<Differences> found = Differences{};
  const auto finds = [&](const Moment* inA, const Moment* inB) {
    if (inA != nullptr && inB != nullptr) found = explain(first, *inA, second, *inB, compare);
    return !found || !found->empty();
  };
  bool sharesAStep = false;
  for (const Moment& moment : a) {
    if (finds(&moment, differing(b, moment))) return found;
    sharesAStep =
        sharesAStep || std::ranges::binary_search(b, moment.stepCount, {}, &Moment::stepCount);
  }

  // A start may lack writes that the other replay made next, so it is compared with a step only as
  // a last resort.
  const Moment beginA{startA.stepCount(), startA.stateHash()};
  const Moment beginB{startB.stepCount(), startB.stateHash()};
  if (!sharesAStep &&
      (finds(differing(a, beginB), &beginB) || finds(&beginA, differing(b, beginA))))
    return found;

  const std::uint64_t lastA = a.empty() ? startA.stepCount() : a.back().stepCount;
  const std::uint64_t lastB = b.empty() ? startB.stepCount() : b.back().stepCount;
  if (lastA == lastB) return found;
  return Differences{{.stepCount = std::min(lastA, lastB),
                      .object = "the recording",
                      .field = "the last step",
                      .first = std::to_string(lastA),
                      .second = std::to_string(lastB)}};
}

}  // namespace

Result<std::optional<Difference>> firstDifference(ReplayPlayer& first, ReplayPlayer& second) {
  const auto worlds = [](const Snapshot& a, const Snapshot& b) {
    const std::optional<Difference> difference = firstDifference(a, b);
    return difference ? Differences{*difference} : Differences{};
  };
  const Result<Differences> found = compareReplays(first, second, {worlds, true});
  if (!found) return found.error();
  return found->empty() ? std::nullopt : std::optional(found->front());
}

Result<Differences> listDifferences(ReplayPlayer& first, ReplayPlayer& second,
                                    const DifferenceOptions& options) {
  const auto worlds = [&options](const Snapshot& a, const Snapshot& b) {
    return listDifferences(a, b, options);
  };
  return compareReplays(first, second, {worlds, !options.tolerance});
}

}  // namespace keel
