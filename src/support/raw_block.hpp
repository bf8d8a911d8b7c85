// Blocks with no header, for a holder that keeps what it needs to free one in less space.
#pragma once

#include <cstddef>

#include "keel/solver/memory.hpp"

namespace keel::detail {

struct RawBlock {
  void* start{};
  void* source{};  ///< A reserve's slab, or else an `Allocator`, or null for `operator new`.
  bool fromReserve{};
};

/// Takes a block from this thread's reserve if it can, and otherwise from the game's allocator.
RawBlock takeRawBlock(std::size_t bytes, std::size_t alignment, MemoryOwner owner);

/// The other arguments are those that the block was taken with.
void giveBackRawBlock(RawBlock block, std::size_t bytes, std::size_t alignment,
                      MemoryOwner owner) noexcept;

}  // namespace keel::detail
