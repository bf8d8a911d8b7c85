// Every block has a header just before it, which says where the block came from and how large it
// is. So the allocator can change while blocks are alive, and a solver can free without a size.
#include "keel/solver/memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>

#include "support/block_reserve.hpp"
#include "support/raw_block.hpp"

namespace keel {
namespace {

using detail::BlockReserve;

constexpr int kSizeBits = 54;

struct alignas(BlockReserve::kAlignment) BlockHeader {
  void* source;
  std::uint64_t bytes : kSizeBits;
  std::uint64_t alignmentBits : 7;
  std::uint64_t owner : 2;
  std::uint64_t fromReserve : 1;
};

std::atomic<Allocator*> currentAllocator{};
std::array<std::atomic<std::size_t>, 3> bytesByOwner{};

BlockHeader headerOf(const void* block) {
  BlockHeader header{};
  std::memcpy(&header, static_cast<const std::byte*>(block) - sizeof header, sizeof header);
  return header;
}

std::atomic<std::size_t>& counterOf(MemoryOwner owner) {
  return bytesByOwner[static_cast<std::size_t>(owner)];
}

}  // namespace

detail::RawBlock detail::takeRawBlock(std::size_t bytes, std::size_t alignment, MemoryOwner owner) {
  BlockReserve* reserve = BlockReserve::current();
  if (reserve != nullptr && owner == MemoryOwner::Keel && alignment <= BlockReserve::kAlignment) {
    const BlockReserve::Block block = reserve->take(bytes);
    if (block.start != nullptr) return {block.start, block.slab, true};
  }
  RawBlock block;
  if (Allocator* allocator = currentAllocator;
      allocator != nullptr && owner != MemoryOwner::Process) {
    block = {allocator->allocate(bytes, alignment), allocator};
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    block.start = ::operator new(bytes);
  } else {
    block.start = ::operator new (bytes, std::align_val_t{alignment});
  }
  counterOf(owner).fetch_add(bytes, std::memory_order_relaxed);
  return block;
}

void detail::giveBackRawBlock(RawBlock block, std::size_t bytes, std::size_t alignment,
                              MemoryOwner owner) noexcept {
  if (block.fromReserve) {
    BlockReserve::giveBack({block.start, static_cast<BlockReserve::Slab*>(block.source)}, bytes);
    return;
  }
  counterOf(owner).fetch_sub(bytes, std::memory_order_relaxed);
  if (block.source != nullptr) {
    static_cast<Allocator*>(block.source)->deallocate(block.start, bytes, alignment);
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    ::operator delete(block.start);
  } else {
    ::operator delete (block.start, std::align_val_t{alignment});
  }
}

void setAllocator(Allocator* allocator) { currentAllocator = allocator; }
bool hasAllocator() { return currentAllocator != nullptr; }

MemoryUse memoryInUse() { return {counterOf(MemoryOwner::Keel), counterOf(MemoryOwner::Solver)}; }

void* allocateBlock(std::size_t bytes, std::size_t alignment, MemoryOwner owner) {
  // The header takes one whole unit of the alignment, so that the block after it is aligned too.
  const std::size_t lead = std::max(alignment, sizeof(BlockHeader));
  const detail::RawBlock raw = detail::takeRawBlock(lead + bytes, lead, owner);
  BlockHeader header{};
  header.source = raw.source;
  header.bytes = std::uint64_t{bytes} & ((std::uint64_t{1} << kSizeBits) - 1);
  header.alignmentBits = static_cast<std::uint64_t>(std::countr_zero(lead)) & 0x7FU;
  header.owner = static_cast<std::uint64_t>(owner) & 3U;
  header.fromReserve = raw.fromReserve ? 1 : 0;
  std::byte* block = static_cast<std::byte*>(raw.start) + lead;
  std::memcpy(block - sizeof header, &header, sizeof header);
  return block;
}

void freeBlock(void* block) noexcept {
  if (block == nullptr) return;
  const BlockHeader header = headerOf(block);
  const std::size_t lead = std::size_t{1} << header.alignmentBits;
  detail::giveBackRawBlock(
      {static_cast<std::byte*>(block) - lead, header.source, header.fromReserve != 0},
      lead + static_cast<std::size_t>(header.bytes), lead, static_cast<MemoryOwner>(header.owner));
}

std::size_t sizeOfBlock(const void* block) noexcept {
  return static_cast<std::size_t>(headerOf(block).bytes);
}

}  // namespace keel
