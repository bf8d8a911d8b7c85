// Every block has a header just before it, which says where the block came from and how large it
// is. So the allocator can change while blocks are alive, and a solver can free without a size.
#include "keel/solver/memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>

namespace keel {
namespace {

struct alignas(16) BlockHeader {
  Allocator* source;  ///< Null for `operator new`.
  std::uint64_t bytes : 56;
  std::uint64_t alignmentBits : 7;
  std::uint64_t owner : 1;
};

std::atomic<Allocator*> currentAllocator{};
std::array<std::atomic<std::size_t>, 2> bytesByOwner{};

BlockHeader headerOf(const void* block) {
  BlockHeader header{};
  std::memcpy(&header, static_cast<const std::byte*>(block) - sizeof header, sizeof header);
  return header;
}

void* take(Allocator* source, std::size_t bytes, std::size_t alignment) {
  if (source != nullptr) return source->allocate(bytes, alignment);
  if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(bytes);
  return ::operator new (bytes, std::align_val_t{alignment});
}

void giveBack(Allocator* source, void* start, std::size_t bytes, std::size_t alignment) {
  if (source != nullptr) {
    source->deallocate(start, bytes, alignment);
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    ::operator delete(start);
  } else {
    ::operator delete (start, std::align_val_t{alignment});
  }
}

}  // namespace

void setAllocator(Allocator* allocator) { currentAllocator = allocator; }
bool hasAllocator() { return currentAllocator != nullptr; }

MemoryUse memoryInUse() {
  const auto of = [](MemoryOwner owner) {
    return bytesByOwner[static_cast<std::size_t>(owner)].load(std::memory_order_relaxed);
  };
  return {of(MemoryOwner::Keel), of(MemoryOwner::Solver)};
}

void* allocateBlock(std::size_t bytes, std::size_t alignment, MemoryOwner owner) {
  // The header takes one whole unit of the alignment, so that the block after it is aligned too.
  const std::size_t lead = std::max(alignment, sizeof(BlockHeader));
  BlockHeader header{};
  header.source = currentAllocator;
  header.bytes = std::uint64_t{bytes} & ((std::uint64_t{1} << 56) - 1);
  header.alignmentBits = static_cast<std::uint64_t>(std::countr_zero(lead)) & 0x7FU;
  header.owner = owner == MemoryOwner::Solver ? 1 : 0;
  std::byte* block = static_cast<std::byte*>(take(header.source, lead + bytes, lead)) + lead;
  std::memcpy(block - sizeof header, &header, sizeof header);
  bytesByOwner[header.owner].fetch_add(lead + bytes, std::memory_order_relaxed);
  return block;
}

void freeBlock(void* block) noexcept {
  if (block == nullptr) return;
  const BlockHeader header = headerOf(block);
  const std::size_t lead = std::size_t{1} << header.alignmentBits;
  const std::size_t total = lead + static_cast<std::size_t>(header.bytes);
  bytesByOwner[header.owner].fetch_sub(total, std::memory_order_relaxed);
  giveBack(header.source, static_cast<std::byte*>(block) - lead, total, lead);
}

std::size_t sizeOfBlock(const void* block) noexcept {
  return static_cast<std::size_t>(headerOf(block).bytes);
}

}  // namespace keel
