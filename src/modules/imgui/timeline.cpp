#include "timeline.hpp"

#include <algorithm>
#include <limits>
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
  for (; !entries_.empty() && entries_.back().step >= world.stepCount(); entries_.pop_back()) {
    bytes_ -= entries_.back().bytes;
  }
  if (!entries_.empty()) updateCost(entries_.back(), spare_);
  entries_.push_back({std::exchange(spare_, {}), world.stepCount()});

  // Until there is a next snapshot, the newest one's cost is estimated by what it does not share
  // with the previous one.
  updateCost(entries_.back(),
             entries_.size() > 1 ? entries_[entries_.size() - 2].snapshot : Snapshot{});
  while (bytes_ > budget) evictOne();
}

// Drops the step that leaves the smallest gap for its age. The first goes last of all.
void Timeline::evictOne() {
  std::size_t victim = entries_.size() - 1;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t at = 1; at + 1 < entries_.size(); ++at) {
    const double gap = static_cast<double>(entries_[at + 1].step - entries_[at - 1].step) /
                       static_cast<double>(entries_.back().step - entries_[at].step);
    if (gap < least) victim = at;
    least = std::min(least, gap);
  }
  bytes_ -= entries_[victim].bytes;
  spare_ = std::move(entries_[victim].snapshot);
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(victim));
  if (victim > 0)
    updateCost(entries_[victim - 1],
               victim < entries_.size() ? entries_[victim].snapshot : Snapshot{});
}

Result<Snapshot> Timeline::find(const PhysicsWorld& world, std::uint64_t step, std::size_t budget) {
  if (entries_.empty() || step < entries_.front().step || step > entries_.back().step) {
    return Error{ErrorCode::InvalidArgument, "scrubTo: step is " + std::to_string(step) +
                                                 "; it must be one that the timeline holds"};
  }
  Snapshot wanted = std::prev(std::ranges::upper_bound(entries_, step, {}, &Entry::step))->snapshot;
  if (step <= world.stepCount() && world.stateHash() != lastHash_) {
    capture(world, budget);
    if (!entries_.empty() && entries_.back().step == step) wanted = entries_.back().snapshot;
  }
  return wanted;
}

std::optional<PanelTimeline> Timeline::span() const {
  if (entries_.empty()) return {};
  return PanelTimeline{entries_.front().step, entries_.back().step, bytes_};
}

}  // namespace keel::detail::panel
