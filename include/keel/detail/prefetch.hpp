// Lets a binding's cache misses overlap.
//
// In a large world, each thing that is kept for a mover is far from the last mover's. The work for
// one is too long for the processor to reach the next one's loads, so they wait in turn. A short
// loop over a batch, ahead of the work, has many under way at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "keel/world.hpp"

namespace keel::detail {

/// Few enough that what is fetched for them stays in the cache.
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
  __asm__ volatile("");  // or g++ drops the call of a function that does nothing but prefetch
#endif
}

/// Loads the world's records of a batch's bodies, which a write to them is checked against.
template <class Item, class IdOf>
void fetchBodies(PhysicsWorld& world, std::span<Item> batch, IdOf&& idOf) {
  std::array<RigidBody, kFetchBatch> bodies;
  std::size_t count = 0;
  for (const Item& item : batch) {
    if (const RigidBody body = world.body(idOf(item)); body.valid()) bodies[count++] = body;
  }
  // Only the record has the name.
  for (const RigidBody body : std::span(bodies).first(count)) static_cast<void>(body.name());
}

}  // namespace keel::detail
