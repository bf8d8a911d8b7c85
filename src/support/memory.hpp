// Helpers for estimating memory use.
#pragma once

#include <cstddef>
#include <vector>

namespace keel::detail {

template <class T>
std::size_t bytesOf(const std::vector<T>& items) {
  return items.capacity() * sizeof(T);
}

}  // namespace keel::detail
