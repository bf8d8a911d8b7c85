// Box2D's tree finds the candidates, and plane geometry tests their true outlines. Box2D 2.4.1's
// own tests include the skin, miss what they start inside, drift with distance, and in part race on
// global counters.
#include "queries.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "internals.hpp"
#include "planar/search.hpp"

namespace keel::box2d {
namespace {

using planar::Bounds;
using planar::padded;
using planar::Vec2;

b2AABB toBox(const Bounds& bounds) { return {toB2(bounds.lower), toB2(bounds.upper)}; }

const b2BroadPhase& broadPhase(const State& state) {
  return state.world.GetContactManager().m_broadPhase;
}

planar::Frame frameOf(const ColliderSlot& collider, const b2Body& body) {
  return toFrame(body.GetTransform()).toOuter(toFrame(collider.offset));
}

/// The tree's callback, which offers each leaf to a search.
template <class Search>
struct Walk {
  const State& state;
  Search& search;

  /// Returns whether to go on.
  bool QueryCallback(int32 proxyId) {  // NOLINT(readability-identifier-naming)
    const auto& proxy = *static_cast<const b2FixtureProxy*>(broadPhase(state).GetUserData(proxyId));
    b2Fixture& fixture = *proxy.fixture;
    const ColliderSlot& collider = state.colliders[slotOf(fixture)];
    return hasFlag(fixture, kBackSide) ||
           search.offer(collider, static_cast<std::uint32_t>(proxy.childIndex),
                        [&] { return frameOf(collider, *fixture.GetBody()); });
  }
};

/// Box2D 2.4.1's tree cannot sweep a box. This searches the box around the whole sweep, shrinks it
/// as hits come in, and passes over what lies beside the path.
template <class Search>
struct ShapeSweep {
  Walk<Search> walk;
  Bounds start;
  Vec2 direction;
  b2AABB box{remaining()};  ///< The tree reads this afresh at every node.

  b2AABB remaining() const {
    return toBox(planar::swept(start, direction, 0, padded(walk.search.cutoff())));
  }

  bool QueryCallback(int32 proxyId) {  // NOLINT(readability-identifier-naming)
    const b2AABB& leaf = broadPhase(walk.state).GetFatAABB(proxyId);
    const Vec2 least = toVec2(leaf.lowerBound) - start.upper;
    const Vec2 most = toVec2(leaf.upperBound) - start.lower;
    const Vec2 size = most - least;
    const double width = std::abs(direction.x) * size.y + std::abs(direction.y) * size.x;
    if (std::abs(cross(direction, least + most)) > width) return true;

    if (!walk.QueryCallback(proxyId)) return false;
    box = remaining();
    return true;
  }
};

// Box2D's own walk takes no side first, so it meets most of what is on the line before the nearest.
template <class Search>
void castNearFirst(const TreeView& tree, const SolverRay& ray, Walk<Search>& walk) {
  const b2Vec2 origin = toB2(ray.origin);
  const auto inverseOf = [](float part) { return std::abs(part) < 1e-20F ? 1e20F : 1 / part; };
  const b2Vec2 inverse(inverseOf(ray.direction.x), inverseOf(ray.direction.y));

  // The leaves' margins are far wider than the rounding here, except along a very long ray.
  const auto entryInto = [&](int32 node) {
    const b2Vec2 low = tree.nodes[node].aabb.lowerBound - origin;
    const b2Vec2 high = tree.nodes[node].aabb.upperBound - origin;
    const b2Vec2 a(low.x * inverse.x, low.y * inverse.y);
    const b2Vec2 b(high.x * inverse.x, high.y * inverse.y);
    const float entry = std::max({std::min(a.x, b.x), std::min(a.y, b.y), 0.0F}) * 0.999999F;
    return entry <= std::min(std::max(a.x, b.x), std::max(a.y, b.y)) ? entry : kInfinity;
  };

  struct Visit {
    int32 node;
    float entry;
  };
  b2GrowableStack<Visit, 256> waiting;
  if (tree.root != b2_nullNode) waiting.Push({tree.root, 0});
  float reach = padded(walk.search.cutoff());
  while (waiting.GetCount() > 0) {
    Visit visit = waiting.Pop();
    while (visit.entry <= reach && !tree.nodes[visit.node].IsLeaf()) {
      const b2TreeNode& node = tree.nodes[visit.node];
      Visit other{node.child2, entryInto(node.child2)};
      visit = {node.child1, entryInto(node.child1)};
      if (other.entry < visit.entry) std::swap(visit, other);
      if (other.entry <= reach) waiting.Push(other);
    }
    if (visit.entry > reach) continue;
    if (!walk.QueryCallback(visit.node)) return;
    reach = padded(walk.search.cutoff());
  }
}

/// What planar/search.hpp asks of a solver.
struct Space {
  const State& state;

  const ColliderSlot* find(ColliderId id) const { return findSlot(state.colliders, id); }
  static planar::Frame placeOf(const ColliderSlot& slot) { return frameOf(slot, slot.body()); }

  template <class Search>
  void searchBox(const Bounds& box, Search& search) const {
    Walk<Search> walk{state, search};
    broadPhase(state).Query(&walk, toBox(box));
  }

  template <class Search>
  void searchSweep(const Bounds& start, Vec2 direction, Search& search) const {
    ShapeSweep<Search> sweep{{state, search}, start, direction};
    broadPhase(state).Query(&sweep, sweep.box);
  }

  template <class Search>
  void searchRay(const SolverRay& ray, Search& search) const {
    Walk<Search> walk{state, search};
    castNearFirst(treeOf(broadPhase(state)), ray, walk);
  }
};

}  // namespace

void raycast(const State& state, const SolverRay& ray, HitSink& sink) {
  planar::raycast(Space{state}, ray, sink);
}

void shapeCast(const State& state, const SolverShapeCast& cast, HitSink& sink) {
  planar::shapeCast(Space{state}, cast, sink);
}

void overlap(const State& state, const SolverOverlap& query, HitSink& sink) {
  planar::overlap(Space{state}, query, sink);
}

void pointQuery(const State& state, Vec3 point, HitSink& sink) {
  planar::pointQuery(Space{state}, point, sink);
}

}  // namespace keel::box2d
