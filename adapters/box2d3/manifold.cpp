// Box2D's `totalNormalImpulse` adds up both passes of every sub-step. Half of it is right for a
// steady load, but not for an impact, which one pass may take alone.
#include "manifold.hpp"

#include <algorithm>

namespace keel::box2d3 {
namespace {

constexpr float kTouchingGap = 0.005F;  // Box2D's own tolerance

std::span<const b2ManifoldPoint> pointsOf(const b2Manifold& manifold) {
  return spanOf(manifold.points, manifold.pointCount);
}

/// One body's part in a contact along `normal`, at `arm` from its centre.
struct Side {
  Side(b2BodyId body, b2Vec2 arm, b2Vec2 normal) {
    const float lever = b2Cross(arm, normal);
    speed = b2Dot(b2Body_GetLinearVelocity(body), normal) + b2Body_GetAngularVelocity(body) * lever;
    yield = yieldOf(body, lever);
  }

  float speed, yield;
};

// What it would take to change the speed between the two bodies as the step did, were they alone.
float impactOf(const State& state, const b2ContactData& contact, float total) {
  b2Vec2 armA{};
  b2Vec2 armB{};
  float before = 0;
  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) {
    const float share = point.totalNormalImpulse / total;
    armA += share * point.anchorA;
    armB += share * point.anchorB;
    before += share * point.normalVelocity;
  }
  const b2Vec2 normal = contact.manifold.normal;
  const Side a(state.bodies[state.pieceOf(contact.shapeIdA).body].body, armA, normal);
  const Side b(state.bodies[state.pieceOf(contact.shapeIdB).body].body, armB, normal);
  return a.yield + b.yield > 0 ? (b.speed - a.speed - before) / (a.yield + b.yield) : 0;
}

}  // namespace

const b2ManifoldPoint& deepestOf(const b2Manifold& manifold) {
  return *std::ranges::min_element(pointsOf(manifold), {}, &b2ManifoldPoint::separation);
}

ContactPoint toContactPoint(const b2Manifold& manifold, const b2ManifoldPoint& point) {
  const b2Vec2 halfGap = point.separation / 2 * manifold.normal;
  return {.pointOnA = toVec3(point.point - halfGap),
          .pointOnB = toVec3(point.point + halfGap),
          .normal = toVec3(manifold.normal),
          .separation = point.separation};
}

bool touches(const b2Manifold& manifold) {
  return std::ranges::any_of(pointsOf(manifold), [](const b2ManifoldPoint& point) {
    return point.separation <= kTouchingGap || point.totalNormalImpulse > 0;
  });
}

void describe(const State& state, const b2ContactData& contact, ContactPhase phase,
              std::vector<ContactPoint>& points) {
  float total = 0;
  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) total += point.totalNormalImpulse;
  float scale = 0.5F;
  if (phase == ContactPhase::Start && total > 0)
    scale = std::max(scale, impactOf(state, contact, total) / total);

  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) {
    points.push_back(toContactPoint(contact.manifold, point));
    points.back().impulse = scale * std::max(point.totalNormalImpulse, 0.0F);
  }
}

}  // namespace keel::box2d3
