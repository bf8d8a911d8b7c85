// Snapshots of the latest steps, within a memory budget.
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

  /// Restores the snapshot of `step`. If the world has been edited since its last capture, it is
  /// captured first.
  Result<RestoreReport> restore(PhysicsWorld& world, std::uint64_t step, std::size_t budget);

  std::optional<PanelTimeline> span() const;

  /// Returns the latest recorded step up to `step`, or else the first recorded step.
  std::uint64_t nearest(std::uint64_t step) const;

 private:
  // A snapshot and its cost in bytes: the memory that the next snapshot does not share, which is
  // what dropping it would free.
  struct Entry {
    Snapshot snapshot;
    std::size_t bytes{};
  };

  void updateCost(Entry& entry, const Snapshot& next);

  std::deque<Entry> entries_;
  Snapshot spare_;  // An evicted snapshot, kept to reuse its buffers.
  std::size_t bytes_{};
  std::uint64_t lastHash_{};
};

}  // namespace keel::detail::panel
