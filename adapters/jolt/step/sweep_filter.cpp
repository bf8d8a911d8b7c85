#include "jolt/step/sweep_filter.hpp"

#include <algorithm>
#include <limits>

#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"

namespace keel::jolt {
namespace {

// A fraction of a sweep that keeps every comparison clear of Jolt's rounding.
constexpr float kMargin = 1e-3F;

bool hasYetToMove(const JPH::Body& body) {
  return body.IsDynamic() && isSwept(body) && body.GetLinearVelocity() != JPH::Vec3::sZero();
}

// How far along `travel` the bounds of `swept` meet those of `other`, or FLT_MAX.
float fractionToBounds(const JPH::Body& swept, JPH::Vec3 travel, const JPH::Body& other) {
  const JPH::AABox& own = swept.GetWorldSpaceBounds();
  JPH::AABox bounds = other.GetWorldSpaceBounds();
  bounds.ExpandBy(own.GetExtent());
  return JPH::RayAABox(own.GetCenter(), JPH::RayInvDirection(travel), bounds.mMin, bounds.mMax);
}

// Whether `test` holds for any hit that Jolt's sweep would have on a collider of `third`.
template <class Test>
bool anyHit(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& third, Test test) {
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  const JPH::Vec3 relative =
      swept.GetLinearVelocity() * step.dt -
      (hasYetToMove(third) ? third.GetLinearVelocity() * step.dt : JPH::Vec3::sZero());
  settings.mActiveEdgeMovementDirection = relative;

  bool found = false;
  auto collector = collect<JPH::CastShapeCollector>([&](const auto& hit, auto& /*self*/) {
    const ColliderId own = step.bodies.colliderAt(swept, hit.mSubShapeID1);
    const ColliderId other = step.bodies.colliderAt(third, hit.mSubShapeID2);
    found = found || (step.rules.shouldCollide(own, other) && test(hit, own, other));
  });
  third.GetTransformedShape().CastShape(
      {swept.GetShape(), JPH::Vec3::sOne(), swept.GetCenterOfMassTransform(), relative}, settings,
      swept.GetCenterOfMassPosition(), collector);
  return found;
}

// Whether `test` holds for any other body whose bounds the sweep may meet within `reach`.
template <class Test>
bool anyOnPath(const SweepFilter& step, const JPH::Body& swept, float reach, Test test) {
  bool found = false;
  auto candidates = collect<JPH::CastShapeBodyCollector>([&](const auto& hit, auto& /*self*/) {
    const JPH::Body& third = *step.system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    found = found || (&third != &swept && test(third));
  });
  const JPH::Vec3 travel = swept.GetLinearVelocity() * step.dt;
  step.system.GetBroadPhaseQuery().CastAABox(
      {swept.GetWorldSpaceBounds(), travel * (reach + kMargin)}, candidates);
  return found;
}

// Whether Jolt could take a hit on `third` within `reach` of the sweep. The answer errs towards
// yes.
bool mayStop(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& third, float reach) {
  const JPH::Vec3 travel = swept.GetLinearVelocity() * step.dt;
  if (fractionToBounds(swept, travel, third) > (hasYetToMove(third) ? 1 : reach)) return false;
  return anyHit(step, swept, third, [&](const JPH::ShapeCastResult& hit, ColliderId, ColliderId) {
    return hit.mFraction <= reach &&
           hit.mPenetrationAxis.Normalized().Dot(travel) > kMargin * kMargin;
  });
}

// Returns the fraction at which Jolt would stop the body for this hit, repeating its operations
// exactly, or NaN if it would not stop the body.
float stopFor(const SweepFilter& step, const JPH::Body& swept, const JPH::ShapeCastResult& hit) {
  const JPH::PhysicsSettings& settings = step.system.GetPhysicsSettings();
  const float depth = std::min(settings.mPenetrationSlop, settings.mLinearCastMaxPenetration *
                                                              swept.GetShape()->GetInnerRadius());
  const float approach = hit.mPenetrationAxis.Normalized().Dot(swept.GetLinearVelocity() * step.dt);
  return approach > depth ? hit.mFraction + depth / approach
                          : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace

bool SweepFilter::blocks(ColliderId own, ColliderId met, JPH::Vec3Arg base,
                         const JPH::CollideShapeResult& hit) const {
  const ContactResponse response = rules.surface(own, met);
  if (!response.needsResolve) return response.enabled;
  return rules
      .resolve({own, met, toKeel(base + hit.mContactPointOn1), toKeel(base + hit.mContactPointOn2),
                toKeel(hit.mPenetrationAxis.Normalized())})
      .enabled;
}

bool SweepFilter::isAlwaysFound(const JPH::Body& swept, const JPH::Body& other,
                                float fraction) const {
  if (!hasYetToMove(other)) return true;
  const JPH::Vec3 travel = swept.GetLinearVelocity() * dt;
  const float found = fractionToBounds(swept, travel, other);
  if (found <= fraction) return true;
  if (found > 1 - kMargin) return false;

  // The hit comes before the box does, so a third body between the two could end the search.
  return !anyOnPath(*this, swept, 1, [&](const JPH::Body& third) {
    return &third != &other && mayStop(*this, swept, third, found + kMargin);
  });
}

bool SweepFilter::losesTie(const JPH::Body& swept, const JPH::Body& other,
                           const JPH::ShapeCastResult& hit) const {
  const float stop = stopFor(*this, swept, hit);
  const auto ties = [&](const JPH::ShapeCastResult& rival, ColliderId own, ColliderId met) {
    return stopFor(*this, swept, rival) == stop &&
           blocks(own, met, swept.GetCenterOfMassPosition(), rival);
  };
  return anyOnPath(*this, swept, stop, [&](const JPH::Body& third) {
    return third.GetID() < other.GetID() && !hasYetToMove(third) &&
           anyHit(*this, swept, third, ties);
  });
}

}  // namespace keel::jolt
