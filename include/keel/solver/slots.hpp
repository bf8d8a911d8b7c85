// Arrays as long as a level, such as those indexed by `slotOf(id)`, with little memory to spare.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "keel/ids.hpp"

namespace keel {

/// Makes room for `count` elements. It grows by an eighth at least, where a vector by itself would
/// double, and so leave up to half of a level's memory unused.
template <class T, class Heap>
void reserveSlots(std::vector<T, Heap>& slots, std::size_t count) {
  constexpr std::size_t kLeastGrowth = 16;
  if (count > slots.capacity())
    slots.reserve((std::max)(count, slots.capacity() + slots.capacity() / 8 + kLeastGrowth));
}

/// Returns the element for `id`. Any elements that have to be added first are `T{}`.
template <class T, class Heap, class Tag>
T& slotFor(std::vector<T, Heap>& slots, Id<Tag> id) {
  const std::size_t slot = slotOf(id);
  if (slot >= slots.size()) {
    reserveSlots(slots, slot + 1);
    slots.resize(slot + 1);
  }
  return slots[slot];
}

/// Returns the element whose member `id` equals `id`, or null if `id` is null, stale or unknown.
template <class T, class Heap, class Tag>
const T* findSlot(const std::vector<T, Heap>& slots, Id<Tag> id) {
  const std::size_t slot = slotOf(id);
  return id && slot < slots.size() && slots[slot].id == id ? &slots[slot] : nullptr;
}

/// Empties a buffer that is kept for its capacity, and gives back the memory of one as large as a
/// level.
template <class T, class Heap>
void releaseScratch(std::vector<T, Heap>& buffer) {
  constexpr std::size_t kMostKept = 1024;
  buffer.clear();
  if (buffer.capacity() > kMostKept) buffer.shrink_to_fit();
}

}  // namespace keel
