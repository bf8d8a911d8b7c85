#include "crossing_sweeps.hpp"

#include "collector.hpp"

namespace keel::jolt {
namespace {

// Of a sweep. It keeps every comparison clear of Jolt's rounding.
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

// Whether Jolt could take a hit on `third` within `reach` of the sweep. It may say so wrongly.
bool mayStop(const CrossingSweeps& step, const JPH::Body& swept, const JPH::Body& third,
             float reach) {
  const JPH::Vec3 travel = swept.GetLinearVelocity() * step.dt;
  if (fractionToBounds(swept, travel, third) > (hasYetToMove(third) ? 1 : reach)) return false;

  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  const JPH::Vec3 relative =
      travel - (hasYetToMove(third) ? third.GetLinearVelocity() * step.dt : JPH::Vec3::sZero());
  settings.mActiveEdgeMovementDirection = relative;

  bool stops = false;
  auto collector = collect<JPH::CastShapeCollector>([&](const auto& hit, auto& /*self*/) {
    stops = stops || (hit.mFraction <= reach &&
                      hit.mPenetrationAxis.Normalized().Dot(travel) > kMargin * kMargin &&
                      step.rules.shouldCollide(step.bodies.colliderAt(swept, hit.mSubShapeID1),
                                               step.bodies.colliderAt(third, hit.mSubShapeID2)));
  });
  third.GetTransformedShape().CastShape(
      {swept.GetShape(), JPH::Vec3::sOne(), swept.GetCenterOfMassTransform(), relative}, settings,
      swept.GetCenterOfMassPosition(), collector);
  return stops;
}

}  // namespace

bool CrossingSweeps::isAlwaysFound(const JPH::Body& swept, const JPH::Body& other,
                                   float fraction) const {
  if (!hasYetToMove(other)) return true;
  const JPH::Vec3 travel = swept.GetLinearVelocity() * dt;
  const float found = fractionToBounds(swept, travel, other);
  if (found <= fraction) return true;
  if (found > 1 - kMargin) return false;

  // The hit comes before the box does, so a third body between the two could end the search.
  bool stopped = false;
  auto candidates = collect<JPH::CastShapeBodyCollector>([&](const auto& hit, auto& /*self*/) {
    const JPH::Body& third = *system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    stopped = stopped || (&third != &swept && &third != &other &&
                          mayStop(*this, swept, third, found + kMargin));
  });
  system.GetBroadPhaseQuery().CastAABox({swept.GetWorldSpaceBounds(), travel * (1 + kMargin)},
                                        candidates);
  return !stopped;
}

}  // namespace keel::jolt
