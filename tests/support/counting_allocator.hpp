// An allocator for tests of `setAllocator`, which knows how much it has out.
#pragma once

#include <atomic>
#include <cstdlib>

#include "keel/memory.hpp"

namespace keel::conformance {

/// It does not go through `operator new`, so `allocationCount` sees only what bypasses it.
class CountingAllocator : public Allocator {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment) override {
    held += bytes;
    return std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  }

  void deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) override {
    held -= bytes;
    std::free(block);
  }

  std::atomic<std::size_t> held{};
};

}  // namespace keel::conformance
