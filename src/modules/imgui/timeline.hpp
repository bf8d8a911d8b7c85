// Snapshots of the first step, the latest steps and ever fewer of those between, within a memory
// budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

class Timeline {
 public:
  /// Captures the world, replacing the snapshots of this step and any later ones.
  void capture(const PhysicsWorld& world, std::size_t budget);

  /// Returns the snapshot of the latest recorded step up to `step`, to restore. If the world has
  /// been edited since its last capture, it is captured first.
  Result<Snapshot> find(const PhysicsWorld& world, std::uint64_t step, std::size_t budget);

  /// Takes the world as it is now for unedited.
  void noteRestored(const PhysicsWorld& world) { lastHash_ = world.stateHash(); }

  std::optional<PanelTimeline> span() const;

  /// Calls `visit` with each snapshot, oldest first.
  template <class F>
  void forEach(const F& visit) const {
    for (const Entry& entry : entries_) visit(entry.snapshot);
  }

 private:
  // A snapshot and its cost in bytes: the memory that the next snapshot does not share, which is
  // what dropping it would free.
  struct Entry {
    Snapshot snapshot;
    std::uint64_t step{};
    std::size_t bytes{};
  };

  void updateCost(Entry& entry, const Snapshot& next);
  void evictOne();

  std::deque<Entry> entries_;
  Snapshot spare_;  // An evicted snapshot, kept to reuse its buffers.
  std::size_t bytes_{};
  std::uint64_t lastHash_{};
};

}  // namespace keel::detail::panel
