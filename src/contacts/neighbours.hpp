// Overlap and sweep queries that the core makes for triggers and for waking.
//
// A solver can be asked only with a solid shape. So a hollow collider is found by its bounds, and
// then tested from the other side. Two that are both hollow never overlap.
#pragma once

#include "core/world.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// The gap, in metres, within which colliders count as touching. Solvers hold resting bodies up to
/// this far apart.
inline constexpr float kTouchingMargin = 0.03F;

using PairRule = bool (*)(const State& state, const ColliderRecord& own,
                          const ColliderRecord& other);

/// Returns whether the collider's shape can be used as a query shape.
bool isQueryable(const World& world, const ColliderRecord& collider);

/// Returns a query shape that encloses `bounds`, about their centre: a box if the adapter can query
/// with one, or else a ball.
SolverShape enclosing(const World& world, const Bounds& bounds);

/// Returns whether two colliders are within `margin` of each other. Needs `QueryType::Overlap`.
bool areNear(const World& world, const ColliderRecord& a, const ColliderRecord& b, float margin);

/// Replaces `found` with the colliders within `margin` of `own` that pass `rule`, in ascending id.
/// Needs `QueryType::Overlap`.
void findNeighbours(const World& world, const ColliderRecord& own, float margin, PairRule rule,
                    Vector<ColliderId>& found);

/// Replaces `found` with the colliders near `bounds` that pass `rule`, in ascending id, whether or
/// not they are near `own` itself. `bounds` is in the frame of `own`'s shape.
void findInBounds(const World& world, const ColliderRecord& own, const Bounds& bounds, float margin,
                  PairRule rule, Vector<ColliderId>& found);

/// Replaces `found` with the colliders that pass `rule` and that `own` would meet if it slid from
/// `from` by `travel`, which is not zero. Needs `QueryType::ShapeCast`. With `only`, no other
/// collider is considered.
void findAlongPath(const World& world, const ColliderRecord& own, const Pose& from, Vec3 travel,
                   PairRule rule, ColliderId only, Vector<ColliderId>& found);

}  // namespace keel::detail
