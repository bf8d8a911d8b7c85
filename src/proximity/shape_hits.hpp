// A solver's queries, answered for one shape that no solver holds. All values are in SI units.
#pragma once

#include "keel/solver/queries.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {

struct LooseCollider {
  ColliderId id;
  const PreparedShape& shape;
  Pose pose;
  bool planar;
};

// Each keeps the promises of its query in <keel/solver/queries.hpp>, and does not call `accepts`.
void addHits(const LooseCollider& target, const SolverRay& ray, HitSink& sink);
void addHits(const LooseCollider& target, const SolverShapeCast& cast, HitSink& sink);
void addHits(const LooseCollider& target, const SolverOverlap& overlap, HitSink& sink);
void addHits(const LooseCollider& target, Vec3 point, HitSink& sink);

}  // namespace keel::detail
