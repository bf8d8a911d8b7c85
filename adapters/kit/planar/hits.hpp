// The seam's queries against one convex piece of a collider, answered in world space.
#pragma once

#include <optional>

#include "keel/solver/queries.hpp"
#include "kit/planar/convex.hpp"

namespace keel::planar {

// `piece` is placed in the world. The hits leave `collider` and `triangle` for the caller to fill.

std::optional<SolverHit> hitByRay(const Placed& piece, const SolverRay& ray);
std::optional<SolverHit> hitByCast(const Placed& piece, const Placed& moving,
                                   const SolverShapeCast& cast);
std::optional<SolverHit> hitByOverlap(const Placed& piece, const Placed& other,
                                      const SolverOverlap& query);

}  // namespace keel::planar
