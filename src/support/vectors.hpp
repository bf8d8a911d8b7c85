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

/// Replaces a copy's items. A copy that is made again and again, as a snapshot is, gets a little
/// room to spare, so that it does not allocate each time that its source has gained an item.
template <class T, class Heap, class Items>
void copyItems(const Items& from, std::vector<T, Heap>& to) {
  if (from.size() > to.capacity()) {
    to.clear();
    to.reserve(from.size() + from.size() / 8);
  }
  to.assign(from.begin(), from.end());
}

/// A vector that is assigned to as `copyItems` does.
template <class T>
struct CopiedVector : Vector<T> {
  CopiedVector() = default;
  CopiedVector(const CopiedVector&) = default;
  CopiedVector(CopiedVector&&) noexcept = default;
  CopiedVector& operator=(CopiedVector&&) noexcept = default;
  ~CopiedVector() = default;

  CopiedVector& operator=(const CopiedVector& other) {
    if (this != &other) copyItems(other, *this);
    return *this;
  }
};

template <class T, class Heap>
void sortUnique(std::vector<T, Heap>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace keel::detail
