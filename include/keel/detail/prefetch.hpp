// Software prefetching, which lets a binding's cache misses overlap.
//
// In a large world, the data of one moving body is far in memory from that of the previous one. The
// work per body is too long for the processor to reach the next body's loads, so the misses happen
// one after another. A short loop over a batch, ahead of the work, has many loads in flight at
// once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "keel/world.hpp"

namespace keel::detail {

/// Items per batch: few enough that their prefetched data stays in the cache.
inline constexpr std::size_t kFetchBatch = 64;

/// Calls `visit` with consecutive parts of `items`, of at most `kFetchBatch` each.
template <class Item, class F>
void inBatches(std::span<Item> items, F&& visit) {
  for (std::size_t first = 0; first < items.size(); first += kFetchBatch) {
    visit(items.subspan(first, (std::min)(kFetchBatch, items.size() - first)));
  }
}

/// Starts to load the object, or the start of a large one, without waiting for it.
template <class T>
void prefetch([[maybe_unused]] const T& object) {
#ifdef __GNUC__
  constexpr std::size_t kLine = 64;
  constexpr std::size_t kSize = (std::min)(sizeof(T), 4 * kLine);
  const auto* bytes = reinterpret_cast<const char*>(std::addressof(object));
  for (std::size_t offset = 0; offset < kSize; offset += kLine) __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + kSize - 1);
  __asm__ volatile("");  // Stops g++ from dropping a call to a function that only prefetches.
#endif
}

/// Loads the world's records of a batch's bodies into the cache, since a write to a body is checked
/// against its record.
template <class Item, class IdOf>
void fetchBodies(PhysicsWorld& world, std::span<Item> batch, IdOf&& idOf) {
  std::array<RigidBody, kFetchBatch> bodies;
  std::size_t count = 0;
  for (const Item& item : batch) {
    if (const RigidBody body = world.body(idOf(item)); body.valid()) bodies[count++] = body;
  }
  // Reading the name forces the load, because only the record stores it.
  for (const RigidBody body : std::span(bodies).first(count)) static_cast<void>(body.name());
}

}  // namespace keel::detail
