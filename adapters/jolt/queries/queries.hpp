// The four queries. Jolt's broad phase finds the bodies, and each collider is then tested alone,
// against its true outline. No hit depends on the order in which the bodies are found.
#pragma once

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "keel/solver/queries.hpp"

namespace keel::jolt {

struct Queries {
  Space& space;
  const Bodies& bodies;

  void raycast(const SolverRay& ray, HitSink& sink) const;
  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const;
  void overlap(const SolverOverlap& overlap, HitSink& sink) const;
  void pointQuery(Vec3 point, HitSink& sink) const;
};

}  // namespace keel::jolt
