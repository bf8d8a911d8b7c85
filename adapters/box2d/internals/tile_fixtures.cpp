#include "box2d/internals/tile_fixtures.hpp"

#include <algorithm>
#include <utility>

#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/leaves.hpp"
#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

// Box2D makes an edge fixture A of its contacts.
template <class Test>
void destroyEdgeContacts(State& state, std::uint32_t slot, Test isDoomed) {
  for (b2ContactEdge* link = state.colliders[slot].body().GetContactList(); link != nullptr;) {
    b2Contact& contact = *std::exchange(link, link->next)->contact;
    b2Fixture& edge = *contact.GetFixtureA();
    if (slotOf(edge) == slot && isDoomed(pieceOf(edge, 0))) destroyContact(state, contact);
  }
}

// Box2D is shown a body with only this fixture and no contacts, so it has nothing to search.
void destroyEdge(b2Fixture* edge) {
  b2Body& body = *edge->GetBody();
  const SkipMoveSearch skip(*body.GetWorld());
  b2ContactEdge* contacts = std::exchange(body.*kContactEdges, nullptr);
  b2Fixture* listed = std::exchange(body.*kFixtureList, edge);
  body.DestroyFixture(edge);
  body.*kFixtureList = listed;
  body.*kContactEdges = contacts;
}

}  // namespace

void changeTileEdges(State& state, std::uint32_t slot, const TileEdgeChanges& changes) {
  planar::EdgeIndex<b2Fixture*>& edges = state.tileMaps[slot];
  destroyEdgeContacts(state, slot, [&changes](std::uint32_t piece) {
    return std::ranges::binary_search(changes.removed, piece);
  });
  for (const std::uint32_t piece : changes.removed) destroyEdge(edges.take(piece));

  b2Body& body = state.colliders[slot].body();
  const auto place = [&offset = state.colliders[slot].offset](Vec3 point) {
    return b2Mul(offset, toB2(point));
  };
  b2EdgeShape shape;
  b2FixtureDef def;
  def.shape = &shape;
  def.userData.pointer = slot;
  def.restitutionThreshold = state.settings.bounceThreshold;
  for (const TileEdge& edge : changes.added) {
    shape.SetOneSided(place(edge.before), place(edge.from), place(edge.to), place(edge.after));
    def.filter = numbered(edge.piece);
    b2Fixture* made = body.CreateFixture(&def);
    body.*kFixtureList = std::exchange(made->*kNextFixture, nullptr);
    edges.insert(edge.piece, made);
  }
}

void destroyTileEdges(State& state, std::uint32_t slot) {
  const auto map = state.tileMaps.find(slot);
  if (map == state.tileMaps.end()) return;
  destroyEdgeContacts(state, slot, [](std::uint32_t /*piece*/) { return true; });
  map->second.forEach(destroyEdge);
  state.tileMaps.erase(map);
}

void refitTileEdges(State& state, const b2Body& body) {
  for (const auto& [slot, edges] : state.tileMaps) {
    if (&state.colliders[slot].body() != &body) continue;
    edges.forEach([&](const b2Fixture* edge) {
      b2FixtureProxy& leaf = proxiesOf(*edge).front();
      edge->GetShape()->ComputeAABB(&leaf.aabb, body.GetTransform(), 0);
      setLeafBox(state.world, leaf, staticBoxOf(leaf));
      broadPhaseOf(state.world).TouchProxy(leaf.proxyId);
    });
  }
}

}  // namespace keel::box2d
