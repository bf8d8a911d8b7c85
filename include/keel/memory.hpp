// Where Keel's memory comes from, and how much of it is in use.
#pragma once

#include <cstddef>

namespace keel {

/// An engine's own heap. It is called on whichever thread uses Keel, and on a solver's threads.
class Allocator {
 public:
  /// Returns `bytes` bytes at a multiple of `alignment`, which is a power of two. It must not
  /// return null.
  virtual void* allocate(std::size_t bytes, std::size_t alignment) = 0;

  /// Takes back a block, with the size and alignment that it was asked for with.
  virtual void deallocate(void* block, std::size_t bytes, std::size_t alignment) = 0;

 protected:
  ~Allocator() = default;
};

/// Takes Keel's allocations from `allocator`, in every world of the process. Null goes back to
/// `operator new`. Each block returns to the allocator that gave it, so this may be called at any
/// time, and an allocator must outlive its blocks.
///
/// Set before the first world is created, it also gets the solver's allocations, where the solver
/// allows that and the game has not hooked the solver itself.
void setAllocator(Allocator* allocator);

/// The bytes that all worlds, snapshots and shapes in the process hold. They share much of it.
struct MemoryUse {
  std::size_t keel{};     ///< Held by the core, the adapters and scene graphs.
  std::size_t solvers{};  ///< Held by the solvers that allocate through `setAllocator`.
};

/// Safe on any thread, and costs nothing to speak of.
MemoryUse memoryInUse();

/// How much a world should have room for. Each count is a total, and includes what it holds now.
struct Capacity {
  std::size_t bodies{};
  std::size_t colliders{};  ///< Zero means one for each body.
  std::size_t joints{};

  /// How many of the bodies are static. Zero lets all of them be awake at once, which takes the
  /// most memory.
  std::size_t staticBodies{};

  /// Pairs of colliders that touch or that trigger. Zero means four for each body that can move.
  std::size_t contacts{};

  bool operator==(const Capacity&) const = default;
};

}  // namespace keel
