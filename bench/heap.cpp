#include "heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace keel::bench {
namespace {

thread_local HeapWatch* watching = nullptr;

void* noteAllocated(void* block) {
  if (block == nullptr) std::abort();
  if (watching == nullptr) return block;
  ++watching->allocations;
  watching->bytes += static_cast<std::int64_t>(malloc_usable_size(block));
  watching->peakBytes = std::max(watching->peakBytes, watching->bytes);
  return block;
}

void release(void* block) {
  if (watching != nullptr) watching->bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace

HeapWatch::HeapWatch() { watching = this; }
HeapWatch::~HeapWatch() { watching = nullptr; }

std::size_t wholeHeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void returnFreeMemory() { malloc_trim(0); }

}  // namespace keel::bench

void* operator new(std::size_t size) { return keel::bench::noteAllocated(std::malloc(size)); }
void operator delete(void* block) noexcept { keel::bench::release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { keel::bench::release(block); }
