// A list of slots, with each run of neighbours in one word. Unloading a level frees long runs.
//
// A word has the run's first slot in its low 24 bits, then 5 bits for how many more follow, and
// then a bit that is set if they descend. The count is short so that a small file cannot claim a
// vast world.
#pragma once

#include <cstdint>

#include "keel/ids.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

using SlotRuns = Vector<std::uint32_t>;

inline constexpr std::uint32_t kFirstSlotMask = (1U << kSlotBits) - 1;
inline constexpr std::uint32_t kMostFollowers = 31;
inline constexpr std::uint32_t kRunDescends = (kMostFollowers + 1) << kSlotBits;

inline std::uint32_t followersIn(std::uint32_t run) { return run >> kSlotBits & kMostFollowers; }

/// A damaged run may give a slot that is past 24 bits, which no table has.
template <class F>
void forEachSlot(const SlotRuns& runs, F&& visit) {
  for (const std::uint32_t run : runs) {
    const std::uint32_t first = run & kFirstSlotMask;
    for (std::uint32_t step = 0; step <= followersIn(run); ++step)
      visit((run & kRunDescends) != 0 ? first - step : first + step);
  }
}

inline void appendSlot(SlotRuns& runs, std::uint32_t slot) {
  if (!runs.empty() && followersIn(runs.back()) < kMostFollowers) {
    std::uint32_t& run = runs.back();
    const std::uint32_t first = run & kFirstSlotMask;
    const std::uint32_t length = followersIn(run) + 1;
    const bool descends = (run & kRunDescends) != 0;
    if (!descends && slot == first + length) {
      run += 1U << kSlotBits;
      return;
    }
    if ((descends || length == 1) && slot + length == first) {
      run = (run + (1U << kSlotBits)) | kRunDescends;
      return;
    }
  }
  runs.push_back(slot);
}

}  // namespace keel::detail
