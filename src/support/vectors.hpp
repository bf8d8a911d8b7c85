// Helpers for vectors. Whatever the core keeps is in a `Vector`, which draws on the game's
// allocator; a `std::vector` is for what crosses the API or the seam.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "keel/solver/memory.hpp"

namespace keel::detail {

template <class T, class Heap>
std::size_t bytesOf(const std::vector<T, Heap>& items) {
  return items.capacity() * sizeof(T);
}

template <class T, class Heap>
void sortUnique(std::vector<T, Heap>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace keel::detail
