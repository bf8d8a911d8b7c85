// Stamps come from one counter for the process, because snapshots carry them between worlds.
#include "keel/level_stamp.hpp"

#include <atomic>

#include "core/access.hpp"

namespace keel {

std::uint64_t detail::newLevelStamp() {
  static std::atomic<std::uint64_t> last;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::uint64_t levelStamp(const PhysicsWorld& world) {
  return detail::worldOf(world).state.levelStamp;
}

}  // namespace keel
