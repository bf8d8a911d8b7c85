#include "keel/snapshot_ring.hpp"

#include <algorithm>

#include "core/access.hpp"

namespace keel {

SnapshotRing::SnapshotRing(std::size_t capacity, Restore mode)
    : slots_(std::max<std::size_t>(capacity, 1)), mode_(mode) {}

std::size_t SnapshotRing::countBefore(std::uint64_t step) const {
  std::size_t count = size_;
  while (count > 0 && slots_[slotAt(count - 1)].stepCount() >= step) --count;
  return count;
}

Result<> SnapshotRing::capture(const PhysicsWorld& world) {
  const std::size_t kept = countBefore(world.stepCount());
  if (Result<> captured = world.captureSnapshot(slots_[slotAt(kept)], mode_); !captured)
    return captured;
  endAfter(kept);
  return {};
}

bool SnapshotRing::add(const Snapshot& snapshot) {
  if (snapshot.empty() || countBefore(snapshot.stepCount()) < size_) return false;
  slots_[slotAt(size_)] = snapshot;
  endAfter(size_);
  return true;
}

// Makes the snapshot that follows the first `kept` the newest.
void SnapshotRing::endAfter(std::size_t kept) {
  if (kept == slots_.size()) oldest_ = slotAt(1);
  size_ = std::min(kept + 1, slots_.size());
}

Result<RestoreReport> SnapshotRing::rollBack(PhysicsWorld& world, std::uint64_t step,
                                             const RestoreOptions& options) {
  const Snapshot* snapshot = find(step);
  if (snapshot == nullptr) {
    detail::Checker check("rollBack");
    if (size_ == 0) check.invalid("step", "is {}, but the ring is empty", step);
    check.invalid("step", "is {}; it must be one that was captured, from {} to {}", step,
                  oldestStep().value_or(0), newestStep().value_or(0));
    return conclude(detail::worldOf(world), check).error();
  }
  Result<RestoreReport> report = world.restoreSnapshot(*snapshot, options);
  if (report) size_ = countBefore(step) + 1;
  return report;
}

const Snapshot* SnapshotRing::find(std::uint64_t step) const {
  const std::size_t age = countBefore(step);
  return age < size_ && slots_[slotAt(age)].stepCount() == step ? &slots_[slotAt(age)] : nullptr;
}

Result<PastTime> SnapshotRing::at(double step) const {
  const auto stepAt = [this](std::size_t age) {
    return static_cast<double>(slots_[slotAt(age)].stepCount());
  };
  if (size_ == 0 || !(step >= stepAt(0) && step <= stepAt(size_ - 1))) {
    detail::Checker check("SnapshotRing::at");
    if (size_ == 0) check.invalid("step", "is {}, but the ring is empty", step);
    check.invalid("step", "is {}; it must be from {} to {}", step, oldestStep().value_or(0),
                  newestStep().value_or(0));
    return check.error();
  }
  const std::size_t age = countBefore(static_cast<std::uint64_t>(step) + 1) - 1;
  if (step == stepAt(age)) return PastTime{&slots_[slotAt(age)]};
  return PastTime{&slots_[slotAt(age)], &slots_[slotAt(age + 1)],
                  static_cast<float>((step - stepAt(age)) / (stepAt(age + 1) - stepAt(age)))};
}

std::optional<std::uint64_t> SnapshotRing::oldestStep() const {
  return size_ > 0 ? std::optional(slots_[oldest_].stepCount()) : std::nullopt;
}

std::optional<std::uint64_t> SnapshotRing::newestStep() const {
  return size_ > 0 ? std::optional(slots_[slotAt(size_ - 1)].stepCount()) : std::nullopt;
}

}  // namespace keel
