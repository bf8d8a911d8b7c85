#include "support/anchor.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

namespace keel::detail {
namespace {

constexpr int kAnchorSlotBits = 24;
constexpr std::size_t kChunkSize = 1024;

struct AnchorSlot {
  std::atomic<std::uint64_t> key;
  std::atomic<void*> object;
};

using AnchorChunk = std::array<AnchorSlot, kChunkSize>;

// The chunks and the issuer are never freed, because a handle with static storage may be used last.
// They outlive any allocator of the game's too, so they do not come from one.
std::array<std::atomic<AnchorChunk*>, (std::size_t{1} << kAnchorSlotBits) / kChunkSize>
    anchorChunks{};

struct KeyIssuer {
  std::mutex mutex;
  std::vector<std::size_t> freeSlots;
  std::size_t slots{};
  std::uint64_t serial{};
};

KeyIssuer& issuer() {
  static auto* const one = new KeyIssuer;
  return *one;
}

std::size_t indexOfKey(std::uint64_t key) {
  return static_cast<std::size_t>(key & ((std::uint64_t{1} << kAnchorSlotBits) - 1));
}

AnchorSlot& slotOfKey(std::uint64_t key) {
  const std::size_t index = indexOfKey(key);
  return (*anchorChunks[index / kChunkSize].load(std::memory_order_acquire))[index % kChunkSize];
}

std::uint64_t issueKey() {
  KeyIssuer& from = issuer();
  const std::scoped_lock lock(from.mutex);
  if (from.freeSlots.empty()) {
    if (from.slots % kChunkSize == 0) {
      anchorChunks.at(from.slots / kChunkSize) = new AnchorChunk{};
      from.freeSlots.reserve(from.slots + kChunkSize);  // so that giving one back cannot fail
    }
    from.freeSlots.push_back(from.slots++);
  }
  const std::size_t slot = from.freeSlots.back();
  from.freeSlots.pop_back();
  return ++from.serial << kAnchorSlotBits | slot;
}

}  // namespace

Anchor::Anchor(void* object) : key_(issueKey()) {
  AnchorSlot& slot = slotOfKey(key_);
  slot.object.store(object, std::memory_order_relaxed);
  slot.key.store(key_, std::memory_order_release);
}

Anchor::~Anchor() {
  slotOfKey(key_).key.store(0, std::memory_order_release);
  const std::scoped_lock lock(issuer().mutex);
  issuer().freeSlots.push_back(indexOfKey(key_));
}

void* Anchor::find(std::uint64_t key) {
  if (key == 0) return nullptr;
  const AnchorSlot& slot = slotOfKey(key);
  if (slot.key.load(std::memory_order_acquire) != key) return nullptr;
  return slot.object.load(std::memory_order_relaxed);
}

}  // namespace keel::detail
