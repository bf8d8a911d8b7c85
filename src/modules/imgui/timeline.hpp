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
  /// Replaces this step and any later ones.
  void capture(const PhysicsWorld& world, std::size_t budget);

  /// The world as it stands is captured first, if it has been edited since it last was.
  Result<RestoreReport> restore(PhysicsWorld& world, std::uint64_t step, std::size_t budget);

  std::optional<PanelTimeline> span() const;

  /// The latest step that it holds up to `step`, or else its first.
  std::uint64_t nearest(std::uint64_t step) const;

 private:
  // Each is charged for what the next does not share, which is what dropping it would free.
  struct Moment {
    Snapshot snapshot;
    std::size_t bytes{};
  };

  void charge(Moment& moment, const Snapshot& next);

  std::deque<Moment> moments_;
  Snapshot spare_;  // for its buffers
  std::size_t bytes_{};
  std::uint64_t lastHash_{};
};

}  // namespace keel::detail::panel
