// Counts the test program's calls of the global `operator new`, on every thread.
//
// That is every allocation of the core's and the adapters' containers. Box2D and Jolt take their
// own memory from `malloc` through their own allocators, which is not counted.
#pragma once

#include <cstddef>

namespace keel::conformance {

/// Since the program started.
std::size_t allocationCount();

template <class F>
std::size_t allocationsIn(F&& work) {
  const std::size_t before = allocationCount();
  work();
  return allocationCount() - before;
}

}  // namespace keel::conformance
