// A solver's queries, asked of a past state without putting the solver back.
//
// The solver answers as usual for the colliders that are still as they were. Each of the others is
// tested by itself. If the solver has its shape somewhere else, the query is moved there, and
// otherwise the core measures the shape. All values are in SI units.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

class PastSpace {
 public:
  /// `solver` holds `present`. The colliders are those of `before`, at their poses there.
  PastSpace(const SolverAdapter& solver, const State& present, const State& before, bool planar)
      : solver_(&solver), present_(&present), before_(&before), planar_(planar) {}

  /// Moves the colliders `alpha` of the way to their poses in `after`, which may be null, and puts
  /// them in the frame of the present origin.
  void blend(const State* after, float alpha, float metersPerLength);

  const State& state() const { return *before_; }
  Pose poseOf(const ColliderRecord& collider) const;

  /// `Query` is a `SolverRay`, a `SolverShapeCast`, a `SolverOverlap` or a point.
  template <class Query>
  void ask(const Query& query, HitSink& sink) const;

 private:
  Pose poseOf(const BodyRecord& body) const;
  const ColliderRecord* inSolver(const ColliderRecord& collider) const;
  bool isAsItWas(const ColliderRecord& collider) const;

  template <class F>
  void forEachSuspect(F&& visit) const;

  template <class Query>
  void askOne(const ColliderRecord& collider, Query query, HitSink& sink) const;

  const SolverAdapter* solver_;
  const State *present_, *before_, *after_{};
  bool planar_;
  float alpha_{};
  Vec3 shiftBefore_, shiftAfter_;
};

}  // namespace keel::detail
