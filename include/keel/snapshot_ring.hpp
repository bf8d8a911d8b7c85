// The last few steps of a world, for rollback, deltas and queries of the past.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "keel/queries.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"

namespace keel {

class PhysicsWorld;

/// Holds at most one snapshot for each `PhysicsWorld::stepCount`, and reuses their buffers, so in
/// steady state it allocates nothing. Use one ring with one world.
class SnapshotRing {
 public:
  /// The ring holds `capacity` snapshots, and at least one. `mode` is as in
  /// `PhysicsWorld::captureSnapshot`.
  explicit SnapshotRing(std::size_t capacity, Restore mode = Restore::Exact);

  /// A ring has no moved-from state: moving one copies it, and the copies share their snapshots.
  SnapshotRing(const SnapshotRing&) = default;
  SnapshotRing& operator=(const SnapshotRing&) = default;
  ~SnapshotRing() = default;

  /// Captures the world as it is now, in place of the oldest snapshot if the ring is full.
  /// Snapshots of this step and later ones are from another timeline, and are dropped. Fails as
  /// `PhysicsWorld::captureSnapshot` does, and then changes nothing.
  [[nodiscard]] Result<> capture(const PhysicsWorld& world);

  /// Keeps a snapshot from elsewhere, such as a server's, in place of the oldest if the ring is
  /// full. Returns false and keeps nothing if it is empty or no later than the newest, as when
  /// datagrams come out of order.
  bool add(const Snapshot& snapshot);

  /// Restores the snapshot of `step` and drops the later ones. Fails with `InvalidArgument` if the
  /// ring does not hold that step, and otherwise as `PhysicsWorld::restoreSnapshot` does.
  [[nodiscard]] Result<RestoreReport> rollBack(PhysicsWorld& world, std::uint64_t step,
                                               const RestoreOptions& options = {});

  /// Returns the snapshot of `step`, or null if the ring does not hold it. The pointer is valid
  /// until the next `capture`.
  const Snapshot* find(std::uint64_t step) const;

  /// Returns the time at a step count, which may have a fraction, for `QueryFilter::at`. It is
  /// valid until the ring next changes. Fails with `InvalidArgument` unless `step` is from
  /// `oldestStep` to `newestStep`.
  [[nodiscard]] Result<PastTime> at(double step) const;

  /// The first and last steps that the ring holds, or nothing if it is empty.
  std::optional<std::uint64_t> oldestStep() const;
  std::optional<std::uint64_t> newestStep() const;

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return slots_.size(); }

  /// Forgets every step, and keeps the buffers.
  void clear() { size_ = 0; }

 private:
  std::size_t slotAt(std::size_t age) const { return (oldest_ + age) % slots_.size(); }
  std::size_t countBefore(std::uint64_t step) const;
  void endAfter(std::size_t kept);

  std::vector<Snapshot> slots_;
  std::size_t oldest_{}, size_{};
  Restore mode_;
};

}  // namespace keel
