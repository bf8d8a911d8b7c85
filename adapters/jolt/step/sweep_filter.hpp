// Keeps the history of Jolt's broad phase from deciding what a swept body hits.
//
// Jolt 5.5 sweeps against where bodies are now, or against their relative motion, but finds them by
// the bounds with which they began the step. So a hit can come before the bounds that lead to it,
// and is then missed if another body was hit first. Which is tried first depends on the tree, whose
// boxes only widen until it is rebuilt. This keeps only the hits that any tree would give.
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

  /// Whether Jolt finds the hit whatever the order and the looseness of its tree's boxes.
  bool isAlwaysFound(const JPH::Body& swept, const JPH::Body& other,
                     const JPH::ShapeCastResult& hit) const;

  /// Whether `hit` must give way to a hit that stops the body at the same place, on a body with a
  /// lower id. Jolt itself would keep whichever it found first.
  bool losesTie(const JPH::Body& swept, const JPH::Body& other,
                const JPH::ShapeCastResult& hit) const;
};

}  // namespace keel::jolt
