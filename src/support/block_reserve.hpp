// Memory that is taken from the allocator ahead of time, and handed out later in its place.
//
// A world's long arrays can be sized ahead, but a spawn also makes small objects, which snapshots
// share and so may outlive the world. A reserve serves those, and whatever else grows, while a
// `ReserveScope` for it is open on the thread. It is kept in slabs, each of which goes back to the
// allocator once the reserve is destroyed and the slab's last block is freed.
#pragma once

#include <cstddef>
#include <memory>

#include "keel/solver/memory.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {

class BlockReserve : public HookedObject {
 public:
  struct Slab;

  struct Block {
    void* start{};
    Slab* slab{};
  };

  /// Every block starts at a multiple of this.
  static constexpr std::size_t kAlignment = 16;

  /// Blocks up to 16 KB come out of `smallBytes`, and larger ones out of `largeBytes`.
  BlockReserve(std::size_t smallBytes, std::size_t largeBytes);
  BlockReserve(const BlockReserve&) = delete;
  BlockReserve& operator=(const BlockReserve&) = delete;
  ~BlockReserve();

  /// Returns a null block if there is no room left for it.
  Block take(std::size_t bytes);

  /// Safe on any thread, and after the reserve is destroyed.
  static void giveBack(Block block, std::size_t bytes);

  /// The reserve that this thread's allocations come from, or null.
  static BlockReserve*& current();

 private:
  struct Shared;

  Slab* addSlab(std::size_t bytes);

  std::shared_ptr<Shared> shared_;
  Slab* slabs_{};  // All of them, linked.
  Slab* large_{};
  Slab* small_{};  // The one that is being used up. Those linked after it are untouched.
};

/// While one exists, Keel's allocations on this thread come from `reserve`, which may be null.
class ReserveScope {
 public:
  explicit ReserveScope(BlockReserve* reserve) : scope_(BlockReserve::current(), reserve) {}

 private:
  ScopedValue<BlockReserve*> scope_;
};

}  // namespace keel::detail
