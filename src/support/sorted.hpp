// Vectors used as sets.
#pragma once

#include <algorithm>
#include <vector>

namespace keel::detail {

template <class T>
void sortUnique(std::vector<T>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace keel::detail
