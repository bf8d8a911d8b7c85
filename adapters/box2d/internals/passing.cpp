#include "box2d/internals/passing.hpp"

#include <algorithm>
#include <cmath>

#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

// Within this depth of a fixture, Box2D pushes another out the way that it came.
float giveOf(const b2Fixture& fixture) {
  constexpr float kShare = 0.8F;
  if (fixture.GetType() != b2Shape::e_polygon) return kShare * fixture.GetShape()->m_radius;
  const auto& polygon = static_cast<const b2PolygonShape&>(*fixture.GetShape());
  float inradius = b2_maxFloat;
  for (int32 side = 0; side < polygon.m_count; ++side) {
    inradius = std::min(
        inradius, b2Dot(polygon.m_normals[side], polygon.m_vertices[side] - polygon.m_centroid));
  }
  return kShare * (inradius + polygon.m_radius);
}

b2Vec2 shiftOf(const b2Body& body) { return (body.*kSweep).c - (body.*kSweep).c0; }

// How far its body's turning has moved a fixture's surface, at most.
float swingOf(const b2Fixture& fixture) {
  const b2Sweep& sweep = fixture.GetBody()->*kSweep;
  const float turn = std::abs(sweep.a - sweep.a0);
  if (fixture.GetType() != b2Shape::e_polygon)
    return turn * b2Distance(static_cast<const b2CircleShape&>(*fixture.GetShape()).m_p,
                             sweep.localCenter);
  const auto& polygon = static_cast<const b2PolygonShape&>(*fixture.GetShape());
  float reach = 0;
  for (int32 corner = 0; corner < polygon.m_count; ++corner)
    reach = std::max(reach, b2DistanceSquared(polygon.m_vertices[corner], sweep.localCenter));
  return turn * std::sqrt(reach);
}

bool isUnswept(const State& state, b2Body& body) {
  return body.GetType() == b2_dynamicBody &&
         state.bodies[slotOf(body)].ccd == static_cast<std::uint8_t>(CcdMode::Automatic);
}

bool isFast(const b2Body& body) {
  const float shift = shiftOf(body).Length();
  for (const b2Fixture* each = body.GetFixtureList(); each != nullptr; each = each->GetNext()) {
    if (shift + swingOf(*each) > giveOf(*each)) return true;
  }
  return false;
}

bool couldPass(const State& state, const b2Body& body) {
  for (const b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
    if (!isUnswept(state, *edge->other) || edge->contact->IsTouching()) continue;
    const b2Fixture& a = *edge->contact->GetFixtureA();
    const b2Fixture& b = *edge->contact->GetFixtureB();
    const float travel =
        (shiftOf(body) - shiftOf(*edge->other)).Length() + swingOf(a.GetBody() == &body ? a : b);
    if (travel > giveOf(a) + giveOf(b)) return true;
  }
  return false;
}

}  // namespace

void findPassers(const State& state, detail::Vector<BodyId>& found) {
  for (const std::uint32_t slot : state.awake) {
    b2Body& body = *state.bodies[slot].body;
    if (isUnswept(state, body) && isFast(body) && couldPass(state, body))
      found.push_back(state.bodies[slot].id);
  }
}

}  // namespace keel::box2d
