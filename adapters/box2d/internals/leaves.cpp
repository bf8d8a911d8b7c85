#include "box2d/internals/leaves.hpp"

#include <algorithm>
#include <utility>

#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

bool isSameBox(const b2AABB& a, const b2AABB& b) {
  return a.lowerBound == b.lowerBound && a.upperBound == b.upperBound;
}

}  // namespace

// A collider's fixtures all have the same number of leaves.
LeafName nameOfLeaf(const State& state, b2Fixture& fixture, int32 child) {
  const std::uint32_t slot = slotOf(fixture);
  if (fixture.GetType() == b2Shape::e_edge) return {slot, pieceOf(fixture, child)};
  const b2Fixture* earlier = state.colliders[slot].firstFixture;
  for (; earlier != &fixture; earlier = earlier->GetNext()) child += fixture.*kProxyCount;
  return {slot, static_cast<std::uint32_t>(child)};
}

const b2FixtureProxy* findLeaf(const State& state, LeafName name) {
  const ColliderSlot* collider = state.colliders.findAt(name.collider);
  if (collider == nullptr) return nullptr;
  if (collider->shape.type() == ShapeType::TileMap) {
    b2Fixture* const* edge = state.tileMaps.at(name.collider).find(name.index);
    return edge != nullptr ? proxiesOf(**edge).data() : nullptr;
  }
  const b2Fixture* fixture = collider->firstFixture;
  std::size_t index = name.index;
  for (std::uint32_t left = collider->fixtureCount; left > 0; --left) {
    const std::span leaves = proxiesOf(*fixture);
    if (index < leaves.size()) return &leaves[index];
    index -= leaves.size();
    fixture = fixture->GetNext();
  }
  return nullptr;
}

void setLeafBox(b2World& world, const b2FixtureProxy& leaf, const b2AABB& box) {
  b2DynamicTree& tree = treeOf(world);
  const bool same = isSameBox(tree.GetFatAABB(leaf.proxyId), box);
  if (!same) (tree.*kRemoveLeaf)(leaf.proxyId);
  (tree.*kNodes)[leaf.proxyId].aabb = box;  // an equal box may differ in the sign of a zero
  if (!same) (tree.*kInsertLeaf)(leaf.proxyId);
}

b2AABB staticBoxOf(const b2FixtureProxy& leaf) {
  const b2Vec2 margin(b2_aabbExtension, b2_aabbExtension);
  return {leaf.aabb.lowerBound - margin, leaf.aabb.upperBound + margin};
}

void refitStaticLeaves(b2Body& body) {
  b2World& world = *body.GetWorld();
  for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr;
       fixture = fixture->GetNext()) {
    for (const b2FixtureProxy& leaf : proxiesOf(*fixture)) {
      const b2AABB box = staticBoxOf(leaf);
      if (isSameBox(treeOf(world).GetFatAABB(leaf.proxyId), box)) continue;
      setLeafBox(world, leaf, box);
      broadPhaseOf(world).TouchProxy(leaf.proxyId);
    }
  }
}

SkipMoveSearch::SkipMoveSearch(b2World& world)
    : moveCount_(broadPhaseOf(world).*kMoveCount), saved_(std::exchange(moveCount_, 0)) {}

// A leaf's height, which is 0, marks it meanwhile as listed.
void tidyMoves(b2World& world) {
  constexpr int32 kListed = -2;
  b2TreeNode* nodes = treeOf(world).*kNodes;
  const std::span moves = movesOf(broadPhaseOf(world));
  std::size_t kept = 0;
  for (const int32 proxy : moves) {
    if (proxy == b2BroadPhase::e_nullProxy || nodes[proxy].height != 0) continue;
    nodes[proxy].height = kListed;
    moves[kept++] = proxy;
  }
  for (const int32 proxy : moves.first(kept)) nodes[proxy].height = 0;
  broadPhaseOf(world).*kMoveCount = static_cast<int32>(kept);
}

void forgetMoves(b2World& world) {
  for (const int32 proxy : movesOf(broadPhaseOf(world))) {
    if (proxy != b2BroadPhase::e_nullProxy) treeOf(world).ClearMoved(proxy);
  }
  broadPhaseOf(world).*kMoveCount = 0;
}

void listMoves(State& state, detail::Vector<LeafName>& names) {
  tidyMoves(state.world);
  names.clear();
  for (const int32 proxy : movesOf(broadPhaseOf(state.world))) {
    const auto& leaf = *static_cast<const b2FixtureProxy*>(treeOf(state.world).GetUserData(proxy));
    names.push_back(nameOfLeaf(state, *leaf.fixture, leaf.childIndex));
  }
  std::ranges::sort(names);
}

}  // namespace keel::box2d
