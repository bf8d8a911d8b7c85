#include "timeline.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace keel::detail::panel {

void Timeline::charge(Moment& moment, const Snapshot& next) {
  bytes_ -= std::exchange(moment.bytes, moment.snapshot.memoryBeyond(next));
  bytes_ += moment.bytes;
}

void Timeline::capture(const PhysicsWorld& world, std::size_t budget) {
  if (budget == 0 || !world.captureSnapshot(spare_)) return;
  lastHash_ = spare_.stateHash();
  for (; !moments_.empty() && moments_.back().snapshot.stepCount() >= world.stepCount();
       moments_.pop_back()) {
    bytes_ -= moments_.back().bytes;
  }
  if (!moments_.empty()) charge(moments_.back(), spare_);
  moments_.push_back({std::exchange(spare_, {})});

  // Until the next comes, what it adds to the one before stands in for what that will not share.
  charge(moments_.back(),
         moments_.size() > 1 ? moments_[moments_.size() - 2].snapshot : Snapshot{});
  for (; bytes_ > budget; moments_.pop_front()) {
    bytes_ -= moments_.front().bytes;
    spare_ = std::move(moments_.front().snapshot);
  }
}

std::uint64_t Timeline::nearest(std::uint64_t step) const {
  if (moments_.empty()) return step;
  const auto after = std::ranges::upper_bound(
      moments_, step, {}, [](const Moment& moment) { return moment.snapshot.stepCount(); });
  return (after == moments_.begin() ? after : std::prev(after))->snapshot.stepCount();
}

Result<RestoreReport> Timeline::restore(PhysicsWorld& world, std::uint64_t step,
                                        std::size_t budget) {
  const auto found = std::ranges::find(
      moments_, step, [](const Moment& moment) { return moment.snapshot.stepCount(); });
  if (found == moments_.end()) {
    return Error{ErrorCode::InvalidArgument, "scrubTo: step is " + std::to_string(step) +
                                                 "; it must be one that the timeline holds"};
  }
  Snapshot wanted = found->snapshot;
  if (step <= world.stepCount() && world.stateHash() != lastHash_) {
    capture(world, budget);
    if (step == world.stepCount() && !moments_.empty()) wanted = moments_.back().snapshot;
  }
  const bool exact = world.capabilities().features.contains(Feature::ExactRestore);
  Result<RestoreReport> report =
      world.restoreSnapshot(wanted, {exact ? Restore::Exact : Restore::Portable, false});
  if (report) lastHash_ = world.stateHash();
  return report;
}

std::optional<PanelTimeline> Timeline::span() const {
  if (moments_.empty()) return {};
  return PanelTimeline{moments_.front().snapshot.stepCount(), moments_.back().snapshot.stepCount(),
                       bytes_};
}

}  // namespace keel::detail::panel
