// Helpers for std::vector.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace keel::detail {

template <class T>
std::size_t bytesOf(const std::vector<T>& items) {
  return items.capacity() * sizeof(T);
}

template <class T>
void sortUnique(std::vector<T>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace keel::detail
