// Grows and shrinks Box2D's own storage, for which it has no calls. Neither changes any result.
#pragma once

#include <box2d/box2d.h>

#include <cstddef>

namespace keel::box2d {

/// Box2D counts the bytes of its tree in 32 bits.
inline constexpr std::size_t kMostLeaves = 8'000'000;

/// Makes room in the tree for `leaves` in all, and an eighth more. Box2D copies the whole tree to
/// grow it, which the spare room keeps from happening in the middle of a level.
void reserveLeaves(b2World& world, std::size_t leaves);

/// Gives back the spare part of the tree, the broad phase's buffers, and each chunk of the world's
/// small blocks in which none is in use.
void shrinkWorld(b2World& world);

/// Returns whether Box2D keeps its chunks of small blocks as `shrinkWorld` expects.
bool probeChunks();

}  // namespace keel::box2d
