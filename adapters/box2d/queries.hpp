// The seam's four queries. They only read, so any number may run at once.
#pragma once

#include "keel/solver/queries.hpp"
#include "state.hpp"

namespace keel::box2d {

void raycast(const State& state, const SolverRay& ray, HitSink& sink);
void shapeCast(const State& state, const SolverShapeCast& cast, HitSink& sink);
void overlap(const State& state, const SolverOverlap& query, HitSink& sink);
void pointQuery(const State& state, Vec3 point, HitSink& sink);

}  // namespace keel::box2d
