// Box2D measures contacts between skins. Users see them between the outlines that they authored.
#include "box2d/manifold.hpp"

#include <algorithm>

namespace keel::box2d {

ManifoldPoints::ManifoldPoints(const State& state, b2Contact& contact, const b2Manifold& manifold,
                               const b2Transform& a, const b2Transform& b)
    : count_(static_cast<std::size_t>(manifold.pointCount)) {
  b2Fixture& fixtureA = *contact.GetFixtureA();
  b2Fixture& fixtureB = *contact.GetFixtureB();
  b2WorldManifold world{};
  world.Initialize(&manifold, a, fixtureA.GetShape()->m_radius, b, fixtureB.GetShape()->m_radius);

  const float skinA = state.colliders[slotOf(fixtureA)].skin;
  const float skinB = state.colliders[slotOf(fixtureB)].skin;

  // An edge that rounding has shrunk to a point has no normal.
  const Vec3 normal = world.normal.LengthSquared() > 0.5F ? toVec3(world.normal) : Vec3{0, 1, 0};
  for (std::size_t i = 0; i < count_; ++i) {
    const Vec3 middle = toVec3(world.points[i]);
    const float halfGap = world.separations[i] / 2;
    points_[i] = {
        .pointOnA = middle - normal * (halfGap + skinA),
        .pointOnB = middle + normal * (halfGap + skinB),
        .normal = normal,
        .separation = world.separations[i] + skinA + skinB,
        .impulse = manifold.points[i].normalImpulse,
        .triangle = isSegment(fixtureA) ? pieceOf(fixtureA, contact.GetChildIndexA()) : 0};
  }
}

const ContactPoint& ManifoldPoints::deepest() const {
  return *std::ranges::min_element(all(), {}, &ContactPoint::separation);
}

void repairChainContact(b2Contact& contact) {
  b2Manifold& manifold = *contact.GetManifold();
  const b2Fixture& chain = *contact.GetFixtureA();
  const b2Fixture& polygon = *contact.GetFixtureB();
  if (polygon.GetType() != b2Shape::e_polygon || manifold.type != b2Manifold::e_faceA) return;

  // Only a claim that the polygon crosses the segment itself, and not just its skin, is suspect.
  b2WorldManifold world{};
  contact.GetWorldManifold(&world);
  const float deepest = std::min(world.separations[0], world.separations[manifold.pointCount - 1]);
  if (deepest > -2 * b2_polygonRadius) return;

  b2EdgeShape segment;
  if (chain.GetType() == b2Shape::e_edge) {
    segment = *static_cast<const b2EdgeShape*>(chain.GetShape());
  } else {
    static_cast<const b2ChainShape*>(chain.GetShape())
        ->GetChildEdge(&segment, contact.GetChildIndexA());
  }
  segment.m_oneSided = false;
  b2Manifold unforced{};
  b2CollideEdgeAndPolygon(&unforced, &segment, chain.GetBody()->GetTransform(),
                          static_cast<const b2PolygonShape*>(polygon.GetShape()),
                          polygon.GetBody()->GetTransform());
  if (unforced.pointCount == 0) {
    contact.SetEnabled(false);
  } else if (unforced.type != b2Manifold::e_faceA) {
    manifold = unforced;
  }
}

}  // namespace keel::box2d
