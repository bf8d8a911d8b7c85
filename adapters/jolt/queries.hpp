// The four queries. Jolt's broad phase finds the bodies, and each collider is then tested alone,
// against its true outline. No hit depends on the order in which the bodies are found.
#pragma once

#include "bodies.hpp"
#include "keel/solver/queries.hpp"
#include "space.hpp"

namespace keel::jolt {

void raycast(Space& space, const Bodies& bodies, const SolverRay& ray, HitSink& sink);
void shapeCast(Space& space, const Bodies& bodies, const SolverShapeCast& cast, HitSink& sink);
void overlap(Space& space, const Bodies& bodies, const SolverOverlap& overlap, HitSink& sink);
void pointQuery(Space& space, const Bodies& bodies, Vec3 point, HitSink& sink);

}  // namespace keel::jolt
