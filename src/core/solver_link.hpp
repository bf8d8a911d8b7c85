// Puts the core's records into the solver, and takes them out.
#pragma once

#include <span>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

SolverCollider toSolver(const World& world, const ColliderRecord& collider);

/// Returns the solver's form of a body, without its colliders.
SolverBody toSolver(const World& world, const BodyRecord& body, const Motion& motion);

/// Returns the mass to give the solver: `mass` for a dynamic body, and none for any other.
MassProperties solverMass(const BodyRecord& body, const MassProperties& mass);

/// Passes on an adapter's refusal as the call's own.
bool checkAdapter(const Result<>& outcome, Checker& check);

/// Creates in the solver those of the bodies that exist and are enabled, without their joints. If
/// the solver refuses one, none is created.
Result<> createInSolver(World& world, std::span<const BodyId> bodies);

/// Takes the body and its joints out of the solver, if it is enabled.
void withdrawBody(World& world, Checker& check, BodyId body);

/// Puts those of the bodies that exist and are enabled into the solver, as their records now stand.
/// The records cannot be taken back by then, so a refusal is a failure of the solver.
bool submitBodies(World& world, std::span<const BodyId> bodies, Checker& check);

/// Puts one body and its joints into the solver. A refusal is a failure of the solver.
bool submitBody(World& world, BodyId body, Checker& check);

/// Makes the solver ask again which colliders this collider may touch.
bool refilter(World& world, ColliderId collider, Checker& check);

/// Makes the solver ask again whether the two bodies' colliders may touch.
void refilterPair(World& world, BodyId a, BodyId b, Checker& check);

/// Stops the world until it is restored, and refuses the call.
bool failSolver(World& world, const Error& cause, Checker& check);

/// Calls `ask` with an overlap or a cast for each part of its shape. A solver takes only convex
/// ones.
template <class Query, class F>
void forEachConvexPart(const Query& query, F&& ask) {
  if (!isConcave(query.shape.geometry)) return ask(query);
  for (Query each = query; const Shape& part : convexPartsOf(query.shape.geometry)) {
    each.shape.geometry = part;
    ask(each);
  }
}

/// Puts a ray, a cast or an overlap of a convex shape, or a point, to a solver.
template <class Query>
void askNow(const SolverAdapter& solver, const Query& query, HitSink& sink) {
  if constexpr (std::is_same_v<Query, SolverRay>) {
    solver.raycast(query, sink);
  } else if constexpr (std::is_same_v<Query, SolverShapeCast>) {
    solver.shapeCast(query, sink);
  } else if constexpr (std::is_same_v<Query, SolverOverlap>) {
    solver.overlap(query, sink);
  } else {
    solver.pointQuery(query, sink);
  }
}

/// Puts an overlap or a cast of any solid to the world's solver.
template <class Query>
void askSolver(const World& world, const Query& query, HitSink& sink) {
  forEachConvexPart(query, [&](const Query& part) { askNow(*world.adapter, part, sink); });
}

}  // namespace keel::detail
