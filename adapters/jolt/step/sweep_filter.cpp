#include "jolt/step/sweep_filter.hpp"

#include <algorithm>
#include <limits>

#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"

namespace keel::jolt {
namespace {

// A fraction of a sweep that keeps every comparison clear of Jolt's rounding.
constexpr float kMargin = 1e-3F;

// The motion that Jolt takes a body to have left. It counts that of a swept body that was too slow
// for a sweep, although such a body has moved already.
JPH::Vec3 travelOf(const SweepFilter& step, const JPH::Body& body) {
  return body.IsDynamic() && isSwept(body) ? step.dt * body.GetLinearVelocity()
                                           : JPH::Vec3::sZero();
}

// The square of the least travel for which Jolt sweeps the body.
float squaredThreshold(const SweepFilter& step, const JPH::Body& body) {
  return JPH::Square(step.system.GetPhysicsSettings().mLinearCastThreshold *
                     body.GetShape()->GetInnerRadius());
}

// Jolt leaves a pair of two sweeps to the lower id, and skips a pair that hardly closes.
bool isTested(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& other) {
  const JPH::Vec3 travel = travelOf(step, other);
  const bool sweeps = travel.LengthSq() > 0 && travel.LengthSq() > squaredThreshold(step, other);
  return !(sweeps && other.GetID() < swept.GetID()) &&
         (travelOf(step, swept) - travel).LengthSq() >= squaredThreshold(step, swept);
}

// A swept body has turned before its sweep, which its stored bounds do not show.
JPH::AABox boundsOf(const JPH::Body& swept) {
  return swept.GetShape()->GetWorldSpaceBounds(swept.GetCenterOfMassTransform(), JPH::Vec3::sOne());
}

// Returns how far the search must still reach for Jolt to test `other`, or FLT_MAX. It tries two
// rays on the bounds with which `other` began the step: one in the tree, and one of the relative
// motion from the centre of mass.
float reachNeeded(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& other) {
  const JPH::AABox own = boundsOf(swept);
  JPH::AABox bounds = other.GetWorldSpaceBounds();
  bounds.ExpandBy(own.GetExtent());
  const auto fractionOf = [&bounds](JPH::Vec3Arg origin, JPH::Vec3Arg travel) {
    return JPH::RayAABox(origin, JPH::RayInvDirection(travel), bounds.mMin, bounds.mMax);
  };
  const JPH::Vec3 travel = travelOf(step, swept);
  return std::max(fractionOf(own.GetCenter(), travel),
                  fractionOf(swept.GetCenterOfMassPosition(), travel - travelOf(step, other)));
}

// Whether `test` holds for any hit that Jolt's sweep would have on a collider of `third`.
template <class Test>
bool anyHit(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& third, Test test) {
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  const JPH::Vec3 relative = travelOf(step, swept) - travelOf(step, third);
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

// Whether `test` holds for any body but `other` that Jolt is sure to test in a search that reaches
// `reach`.
template <class Test>
bool anyOnPath(const SweepFilter& step, const JPH::Body& swept, const JPH::Body& other, float reach,
               Test test) {
  bool found = false;
  auto candidates = collect<JPH::CastShapeBodyCollector>([&](const auto& hit, auto& /*self*/) {
    const JPH::Body& third = *step.system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    found = found || (&third != &swept && &third != &other && isTested(step, swept, third) &&
                      reachNeeded(step, swept, third) <= reach && test(third));
  });
  step.system.GetBroadPhaseQuery().CastAABox(
      {boundsOf(swept), travelOf(step, swept) * (std::max(reach, 0.0F) + kMargin)}, candidates);
  return found;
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
                                const JPH::ShapeCastResult& hit) const {
  const float needed = reachNeeded(*this, swept, other);
  // A search reaches at least to the stop of its best hit. Half of the way there clears rounding.
  if (needed <= (hit.mFraction + stopFor(*this, swept, hit)) / 2) return true;
  if (needed > 1 - kMargin) return false;

  // The hit comes before the bounds do, so a third body between the two could end the search.
  const float reach = needed + kMargin;
  const auto stops = [&](const JPH::ShapeCastResult& rival, ColliderId own, ColliderId met) {
    return stopFor(*this, swept, rival) <= reach &&
           blocks(own, met, swept.GetCenterOfMassPosition(), rival);
  };
  return !anyOnPath(*this, swept, other, reach,
                    [&](const JPH::Body& third) { return anyHit(*this, swept, third, stops); });
}

bool SweepFilter::losesTie(const JPH::Body& swept, const JPH::Body& other,
                           const JPH::ShapeCastResult& hit) const {
  const float stop = stopFor(*this, swept, hit);
  const auto ties = [&](const JPH::ShapeCastResult& rival, ColliderId own, ColliderId met) {
    return stopFor(*this, swept, rival) == stop &&
           blocks(own, met, swept.GetCenterOfMassPosition(), rival);
  };
  return anyOnPath(*this, swept, other, stop, [&](const JPH::Body& third) {
    return third.GetID() < other.GetID() && anyHit(*this, swept, third, ties);
  });
}

}  // namespace keel::jolt
