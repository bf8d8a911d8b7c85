// Box2D 3's own memory: where it comes from, and making room in it ahead.
#pragma once

#include "box2d3/state.hpp"

namespace keel::box2d3 {

/// Sends Box2D's allocations to the game's allocator, if it has set one and Box2D holds no memory,
/// which would go back to the wrong heap. Only the first call in a process does anything.
void hookAllocatorOnce();

/// Grows Box2D's arrays of bodies and shapes, which it would otherwise copy whole in the middle of
/// a level. It changes no result.
void growWorld(const State& state, const Capacity& capacity);

}  // namespace keel::box2d3
