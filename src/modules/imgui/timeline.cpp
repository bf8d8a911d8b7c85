#include "timeline.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace keel::detail::panel {

void Timeline::updateCost(Entry& entry, const Snapshot& next) {
  bytes_ -= std::exchange(entry.bytes, entry.snapshot.memoryBeyond(next));
  bytes_ += entry.bytes;
}

void Timeline::capture(const PhysicsWorld& world, std::size_t budget) {
  if (budget == 0 || !world.captureSnapshot(spare_)) return;
  lastHash_ = spare_.stateHash();
  for (; !entries_.empty() && entries_.back().snapshot.stepCount() >= world.stepCount();
       entries_.pop_back()) {
    bytes_ -= entries_.back().bytes;
  }
  if (!entries_.empty()) updateCost(entries_.back(), spare_);
  entries_.push_back({std::exchange(spare_, {})});

  // Until there is a next snapshot, the newest one's cost is estimated by what it does not share
  // with the previous one.
  updateCost(entries_.back(),
             entries_.size() > 1 ? entries_[entries_.size() - 2].snapshot : Snapshot{});
  for (; bytes_ > budget; entries_.pop_front()) {
    bytes_ -= entries_.front().bytes;
    spare_ = std::move(entries_.front().snapshot);
  }
}

std::uint64_t Timeline::nearest(std::uint64_t step) const {
  if (entries_.empty()) return step;
  const auto after = std::ranges::upper_bound(
      entries_, step, {}, [](const Entry& entry) { return entry.snapshot.stepCount(); });
  return (after == entries_.begin() ? after : std::prev(after))->snapshot.stepCount();
}

Result<RestoreReport> Timeline::restore(PhysicsWorld& world, std::uint64_t step,
                                        std::size_t budget) {
  const auto found = std::ranges::find(
      entries_, step, [](const Entry& entry) { return entry.snapshot.stepCount(); });
  if (found == entries_.end()) {
    return Error{ErrorCode::InvalidArgument, "scrubTo: step is " + std::to_string(step) +
                                                 "; it must be one that the timeline holds"};
  }
  Snapshot wanted = found->snapshot;
  if (step <= world.stepCount() && world.stateHash() != lastHash_) {
    capture(world, budget);
    if (step == world.stepCount() && !entries_.empty()) wanted = entries_.back().snapshot;
  }
  const bool exact = world.capabilities().features.contains(Feature::ExactRestore);
  Result<RestoreReport> report =
      world.restoreSnapshot(wanted, {exact ? Restore::Exact : Restore::Portable, false});
  if (report) lastHash_ = world.stateHash();
  return report;
}

std::optional<PanelTimeline> Timeline::span() const {
  if (entries_.empty()) return {};
  return PanelTimeline{entries_.front().snapshot.stepCount(), entries_.back().snapshot.stepCount(),
                       bytes_};
}

}  // namespace keel::detail::panel
