// Keeps the history of Jolt's broad phase from deciding what a swept body hits.
//
// Jolt 5.5 tests two swept bodies along their relative motion, but only those that the first's own
// path finds in the broad phase before it has hit something else. A box there only ever widens
// until the tree is rebuilt, so after a rollback it may be found when it would not have been. This
// keeps only the hits that the tightest box would give.
#pragma once

#include "jolt/bodies/bodies.hpp"
#include "jolt/common/solver.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::jolt {

struct SweepFilter {
  const JPH::PhysicsSystem& system;
  const Bodies& bodies;
  const ContactRules& rules;
  float dt;

  /// Whether the rules let a hit, whose points are relative to `base`, stop the body.
  bool blocks(ColliderId own, ColliderId met, JPH::Vec3Arg base,
              const JPH::CollideShapeResult& hit) const;

  /// Whether Jolt finds the hit at `fraction` of the sweep of `swept` however loose its tree's
  /// boxes are.
  bool isAlwaysFound(const JPH::Body& swept, const JPH::Body& other, float fraction) const;

  /// Whether `hit` must give way to a hit that stops the body at the same place, on a body with a
  /// lower id. Jolt itself would keep whichever it found first.
  bool losesTie(const JPH::Body& swept, const JPH::Body& other,
                const JPH::ShapeCastResult& hit) const;
};

}  // namespace keel::jolt
