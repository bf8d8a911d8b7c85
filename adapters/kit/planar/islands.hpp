// The rule for when bodies may sleep. Both versions of Box2D have part of that rule compiled in,
// and let a slow kinematic body doze off, so their adapters decide it themselves.
#pragma once

#include <cmath>
#include <cstdint>

#include "keel/solver/records.hpp"
#include "kit/planar/slot_table.hpp"

namespace keel::planar {

inline bool isSlow(const SolverSettings& settings, Vec3 velocity, float spin) {
  const float linear = settings.sleepLinearThreshold;
  return lengthSquared(velocity) <= linear * linear &&
         std::abs(spin) <= settings.sleepAngularThreshold;
}

/// `seconds` includes the step of length `dt` that has just ended. One step is never enough, so no
/// body wakes and falls asleep unseen.
inline bool hasRested(const SolverSettings& settings, float seconds, float dt) {
  return seconds > dt && seconds >= settings.sleepSeconds;
}

/// How far the search for resting islands has got with a body. `Unseen` between steps.
enum class IslandMark : std::uint8_t { Unseen, Reached, Restless };

/// Fills `island` with the bodies that are connected to `seed`, and returns true, if all are
/// `ready`. The search stops at the first that is not, and marks what it found as `Restless`, which
/// keeps the search linear over a restless pile.
///
/// `neighbours(slot, reach)` calls `reach` with the index of each until that returns false, and
/// returns whether it never did.
template <class Slot, class Ready, class Neighbours>
bool gatherRestingIsland(SlotTable<Slot>& slots, std::uint32_t seed,
                         detail::Vector<std::uint32_t>& island, Ready ready,
                         Neighbours neighbours) {
  const auto reach = [&](std::uint32_t index) {
    Slot& slot = slots[index];
    if (slot.mark == IslandMark::Reached) return true;
    if (slot.mark == IslandMark::Restless || !ready(slot)) return false;
    slot.mark = IslandMark::Reached;
    island.push_back(index);
    return true;
  };

  island.clear();
  bool resting = slots[seed].mark == IslandMark::Unseen && reach(seed);
  for (std::size_t next = 0; resting && next < island.size(); ++next)
    resting = neighbours(slots[island[next]], reach);
  if (resting) return true;
  for (const std::uint32_t member : island) slots[member].mark = IslandMark::Restless;
  return false;
}

}  // namespace keel::planar
