#include "box2d/internals/bend.hpp"

#include <utility>

#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/leaves.hpp"
#include "box2d/internals/members.hpp"
#include "kit/planar/bends.hpp"

namespace keel::box2d {
namespace {

// The back side's chain runs the other way.
planar::SegmentRange rangeOnSide(b2Fixture& side, planar::SegmentRange authored) {
  const std::size_t count = proxiesOf(side).size();
  return isBackSide(side) ? planar::SegmentRange{count - authored.end, count - authored.first}
                          : authored;
}

void bendSide(b2Fixture& side, const SolverCollider& collider, planar::SegmentRange bent) {
  const std::span<const Vec3> points = collider.shape.geometry.as<Polyline>()->points;
  const planar::Frame offset = planar::toFrame(collider.offset);
  auto& chain = static_cast<b2ChainShape&>(*side.GetShape());
  for (std::size_t vertex = bent.first; vertex <= bent.end; ++vertex) {
    const Vec3 point = points[isBackSide(side) ? points.size() - 1 - vertex : vertex];
    chain.m_vertices[vertex] = toB2(offset.toOuter(planar::toVec2(point)));
  }
  chain.m_prevVertex = chain.m_vertices[1];
  chain.m_nextVertex = chain.m_vertices[points.size() - 2];

  b2Body& body = *side.GetBody();
  for (b2FixtureProxy& leaf : proxiesOf(side).subspan(bent.first, bent.end - bent.first)) {
    chain.ComputeAABB(&leaf.aabb, body.GetTransform(), leaf.childIndex);
    setLeafBox(*body.GetWorld(), leaf, staticBoxOf(leaf));
    broadPhaseOf(*body.GetWorld()).TouchProxy(leaf.proxyId);
  }
}

}  // namespace

bool bendInPlace(State& state, const ColliderChange& change) {
  if (!change.onlyPointsDiffer) return false;
  const SolverCollider& collider = change.added.front();
  ColliderSlot& slot = state.colliders[slotOf(collider.id)];
  const std::optional<planar::SegmentRange> bent = planar::bentSegments(slot.shape, change);
  if (!bent || slot.body().GetType() != b2_staticBody) return false;

  // Box2D makes a chain fixture A of its contacts.
  for (b2ContactEdge* edge = slot.body().GetContactList(); edge != nullptr;) {
    b2Contact& contact = *std::exchange(edge, edge->next)->contact;
    b2Fixture& side = *contact.GetFixtureA();
    if (slotOf(side) == slotOf(collider.id) &&
        rangeOnSide(side, *bent).contains(static_cast<std::size_t>(contact.GetChildIndexA())))
      destroyContact(state, contact);
  }
  slot.forEachFixture([&](b2Fixture& side) { bendSide(side, collider, rangeOnSide(side, *bent)); });
  slot.shape = collider.shape.geometry;
  return true;
}

}  // namespace keel::box2d
