#include "support/block_reserve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <mutex>
#include <new>
#include <utility>

namespace keel::detail {
namespace {

constexpr std::size_t kSlabBytes = std::size_t{256} << 10;
constexpr std::size_t kLargestSmallBlock = std::size_t{16} << 10;
constexpr std::size_t kClassesInADoubling = 8;

// Sizes are rounded up by at most an eighth, so that a freed block fits later requests.
struct SizeClass {
  explicit SizeClass(std::size_t wanted) {
    const std::size_t step =
        std::max(BlockReserve::kAlignment, std::bit_floor(wanted) / kClassesInADoubling);
    bytes = (wanted + step - 1) / step * step;
    index = static_cast<std::size_t>(std::countr_zero(step / BlockReserve::kAlignment)) *
                kClassesInADoubling +
            bytes / step;
  }

  std::size_t bytes, index;
};

}  // namespace

// What the slabs need of their reserve, which they may outlive.
struct BlockReserve::Shared {
  std::mutex mutex;
  bool open{true};

  // The newest freed block of each size class. A freed block holds the `Block` freed before it.
  std::array<Block, std::numeric_limits<std::size_t>::digits * kClassesInADoubling> freed{};
};

// A slab's blocks follow it in memory.
struct alignas(BlockReserve::kAlignment) BlockReserve::Slab {
  void* carve(std::size_t bytes) {
    if (bytes > capacity - used) return nullptr;
    return static_cast<std::byte*>(static_cast<void*>(this + 1)) +
           std::exchange(used, used + bytes);
  }

  static void destroy(Slab* slab) {
    slab->~Slab();
    freeBlock(slab);
  }

  std::shared_ptr<Shared> shared;
  Slab* next{};
  std::size_t capacity{}, used{}, liveBlocks{};
};

BlockReserve::BlockReserve(std::size_t smallBytes, std::size_t largeBytes)
    : shared_(makeShared<Shared>()) {
  large_ = addSlab(largeBytes);
  for (std::size_t held = 0; held < smallBytes; held += kSlabBytes - kLargestSmallBlock)
    small_ = addSlab(kSlabBytes);
}

BlockReserve::~BlockReserve() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->open = false;
  while (slabs_ != nullptr) {
    Slab* slab = std::exchange(slabs_, slabs_->next);
    if (slab->liveBlocks == 0) Slab::destroy(slab);
  }
}

BlockReserve::Slab* BlockReserve::addSlab(std::size_t bytes) {
  void* memory = allocateBlock(sizeof(Slab) + bytes, alignof(Slab), MemoryOwner::Keel);
  return slabs_ = new (memory) Slab{shared_, slabs_, bytes};
}

BlockReserve::Block BlockReserve::take(std::size_t bytes) {
  const SizeClass size(bytes);
  const std::scoped_lock lock(shared_->mutex);
  Block block = shared_->freed[size.index];
  if (block.start != nullptr) {
    shared_->freed[size.index] = *static_cast<Block*>(block.start);
  } else if (size.bytes > kLargestSmallBlock) {
    block = {large_->carve(size.bytes), large_};
  }
  while (block.slab == nullptr && small_ != nullptr && small_ != large_) {
    if (void* start = small_->carve(size.bytes)) {
      block = {start, small_};
    } else {
      small_ = small_->next;
    }
  }
  if (block.start == nullptr) return {};
  ++block.slab->liveBlocks;
  return block;
}

void BlockReserve::giveBack(Block block, std::size_t bytes) {
  Shared& shared = *block.slab->shared;
  std::unique_lock lock(shared.mutex);
  --block.slab->liveBlocks;
  if (shared.open) {
    Block& newest = shared.freed[SizeClass(bytes).index];
    new (block.start) Block(std::exchange(newest, block));
  } else if (block.slab->liveBlocks == 0) {
    lock.unlock();
    Slab::destroy(block.slab);
  }
}

BlockReserve*& BlockReserve::current() {
  static thread_local BlockReserve* reserve = nullptr;
  return reserve;
}

}  // namespace keel::detail
