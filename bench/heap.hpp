// Watches what passes through `operator new`, which heap.cpp replaces.
#pragma once

#include <cstddef>
#include <cstdint>

namespace keel::bench {

/// Counts from its making until it goes, on one thread. With none alive, an allocation costs one
/// more comparison.
class HeapWatch {
 public:
  HeapWatch();
  HeapWatch(const HeapWatch&) = delete;
  HeapWatch& operator=(const HeapWatch&) = delete;
  ~HeapWatch();

  std::size_t allocations{};
  std::int64_t bytes{}, peakBytes{};  ///< Above what was held at the start.
};

/// Returns the bytes in use in the C library's heap, so a solver's count too.
std::size_t wholeHeapBytes();

/// Gives freed memory back to the system, so that whoever allocates next pays for fresh pages, and
/// is not handed another's warm ones.
void returnFreeMemory();

}  // namespace keel::bench
