// Allocating through the game's `Allocator`, for the core and for adapters.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "keel/memory.hpp"

namespace keel {

/// Which figure of `MemoryUse` a block counts towards.
enum class MemoryOwner {
  Keel,
  Solver,
  /// Neither. The block may outlast any allocator, as a solver's global tables do, so it comes from
  /// `operator new`.
  Process,
};

/// Never returns null. A block knows its own size, so these three fit a solver's hooks.
void* allocateBlock(std::size_t bytes, std::size_t alignment, MemoryOwner owner);
void freeBlock(void* block) noexcept;  ///< Null is ignored.
std::size_t sizeOfBlock(const void* block) noexcept;

/// Whether the game has set an allocator. An adapter leaves its solver's hooks alone if not.
bool hasAllocator();

/// An allocator for the standard containers, which draws on the game's.
template <class T>
struct HookedAllocator {
  using value_type = T;

  HookedAllocator() = default;
  template <class Other>
  constexpr HookedAllocator(const HookedAllocator<Other>& /*other*/) noexcept {}

  T* allocate(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    return static_cast<T*>(allocateBlock(count * sizeof(T), alignof(T), MemoryOwner::Keel));
  }
  void deallocate(T* block, std::size_t /*count*/) noexcept {
    freeBlock(static_cast<void*>(block));
  }

  template <class Other>
  constexpr bool operator==(const HookedAllocator<Other>& /*other*/) const noexcept {
    return true;
  }
};

/// A base that makes `new` take a class from the game's allocator.
struct HookedObject {
  static void* operator new(std::size_t bytes) {
    return allocateBlock(bytes, alignof(std::max_align_t), MemoryOwner::Keel);
  }
  static void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return allocateBlock(bytes, static_cast<std::size_t>(alignment), MemoryOwner::Keel);
  }
  static void operator delete(void* block) { freeBlock(block); }
  static void operator delete(void* block, std::align_val_t /*alignment*/) { freeBlock(block); }
};

namespace detail {

template <class T>
using Vector = std::vector<T, HookedAllocator<T>>;

template <class T, class... Arguments>
std::shared_ptr<T> makeShared(Arguments&&... arguments) {
  using Plain = std::remove_const_t<T>;
  return std::allocate_shared<Plain>(HookedAllocator<Plain>{},
                                     std::forward<Arguments>(arguments)...);
}

}  // namespace detail
}  // namespace keel
