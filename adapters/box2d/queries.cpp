// Box2D's tree finds the candidates, and plane geometry tests their true outlines. Box2D 2.4.1's
// own tests include the skin, miss what they start inside, drift with distance, and in part race on
// global counters.
#include "queries.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>

#include "internals.hpp"
#include "keel/limits.hpp"
#include "planar/hits.hpp"

namespace keel::box2d {
namespace {

using planar::Bounds;
using planar::Convex;
using planar::Placed;
using planar::Vec2;

// Longer than any line between two places that Keel accepts.
constexpr float kLongestCast = 8 * limits::kMaxCoordinate;

/// A little more than `distance`, to cover the rounding of the tree's single-precision tests.
float padded(float distance) { return std::min(distance, kLongestCast) * 1.00001F + 0.001F; }

b2AABB toBox(const Bounds& bounds, double margin) {
  return {toB2(bounds.lower - Vec2{margin, margin}), toB2(bounds.upper + Vec2{margin, margin})};
}

b2AABB sweptBox(const Bounds& start, Vec2 direction, float distance) {
  const Vec2 move = direction * padded(distance);
  b2AABB box = toBox(start, 0);
  box.Combine(toBox({start.lower + move, start.upper + move}, 0));
  return box;
}

/// Runs `test`, which takes a `Placed` piece and may return a hit, on the pieces that the tree
/// offers, and passes the hits to the sink.
template <class Test>
class Search {
 public:
  Search(const State& state, HitSink& sink, float maxDistance, Test test)
      : state_(state), sink_(sink), test_(test), cutoff_(maxDistance) {}

  /// Hits further than this are not wanted. Negative once none are.
  float cutoff() const { return cutoff_; }

  const b2BroadPhase& tree() const { return state_.world.GetContactManager().m_broadPhase; }

  /// Tests `only` at once if it is a solid, and returns whether that answers the query.
  bool visitOnly(ColliderId only) {
    if (!only) return false;
    if (slotOf(only) >= state_.colliders.size()) return true;
    const ColliderSlot& collider = state_.colliders[slotOf(only)];
    if (collider.id != only) return true;
    if (isHollow(collider.shape.type())) return false;
    if (sink_.accepts(only)) visit(collider, collider.body(), Convex{collider.shape}, 0);
    return true;
  }

  /// The tree's callback, which returns whether to go on.
  bool QueryCallback(int32 proxyId) {  // NOLINT(readability-identifier-naming)
    const auto& proxy = *static_cast<const b2FixtureProxy*>(tree().GetUserData(proxyId));
    b2Fixture& fixture = *proxy.fixture;
    const ColliderSlot& collider = state_.colliders[slotOf(fixture)];
    if (&collider == lastSolid_ || hasFlag(fixture, kBackSide)) return true;
    if (!sink_.accepts(collider.id)) return true;

    if (isHollow(collider.shape.type())) {
      const auto segment = static_cast<std::uint32_t>(proxy.childIndex);
      visit(collider, *fixture.GetBody(), segmentOf(collider.shape, segment), segment);
    } else {
      lastSolid_ = &collider;  // any of its fixtures stands for all of it
      visit(collider, *fixture.GetBody(), Convex{collider.shape}, 0);
    }
    return cutoff_ >= 0;
  }

  /// The tree's callback for rays, which returns the fraction of `kLongestCast` left to search.
  // NOLINTNEXTLINE(readability-identifier-naming)
  float RayCastCallback(const b2RayCastInput& /*input*/, int32 proxyId) {
    return QueryCallback(proxyId) ? padded(cutoff_) / kLongestCast : 0;
  }

 private:
  static Convex segmentOf(const Shape& outline, std::size_t index) {
    const auto* open = outline.as<Polyline>();
    const std::vector<Vec3>& points = open != nullptr ? open->points : outline.as<Chain>()->points;
    return {planar::toVec2(points[index]), planar::toVec2(points[(index + 1) % points.size()])};
  }

  void visit(const ColliderSlot& collider, const b2Body& body, const Convex& piece,
             std::uint32_t segment) {
    const planar::Frame frame = toFrame(body.GetTransform()).toOuter(toFrame(collider.offset));
    std::optional<SolverHit> hit = test_(Placed{piece, frame});
    if (!hit || hit->distance > cutoff_) return;
    hit->collider = collider.id;
    hit->triangle = segment;
    cutoff_ = std::min(cutoff_, sink_.add(*hit));
  }

  const State& state_;
  HitSink& sink_;
  Test test_;
  float cutoff_;
  const ColliderSlot* lastSolid_{};
};

/// Box2D 2.4.1's tree cannot sweep a box. This searches the box around the whole sweep, shrinks it
/// as hits come in, and passes over what lies beside the path.
template <class Test>
struct ShapeSweep {
  Search<Test>& search;
  Bounds start;
  Vec2 direction;
  b2AABB box;  ///< The tree reads this afresh at every node.

  bool QueryCallback(int32 proxyId) {  // NOLINT(readability-identifier-naming)
    const b2AABB& leaf = search.tree().GetFatAABB(proxyId);
    const Vec2 least = toVec2(leaf.lowerBound) - start.upper;
    const Vec2 most = toVec2(leaf.upperBound) - start.lower;
    const Vec2 size = most - least;
    const double width = std::abs(direction.x) * size.y + std::abs(direction.y) * size.x;
    if (std::abs(cross(direction, least + most)) > width) return true;

    if (!search.QueryCallback(proxyId)) return false;
    box = sweptBox(start, direction, search.cutoff());
    return true;
  }
};

#if KEEL_BOX2D_PINNED
// Box2D's own walk takes no side first, so it meets most of what is on the line before the nearest.
template <class Test>
void castNearFirst(const TreeView& tree, const SolverRay& ray, Search<Test>& search) {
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
  float reach = padded(search.cutoff());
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
    if (!search.QueryCallback(visit.node)) return;
    reach = padded(search.cutoff());
  }
}
#endif

}  // namespace

void raycast(const State& state, const SolverRay& ray, HitSink& sink) {
  Search search(state, sink, ray.maxDistance,
                [&](const Placed& piece) { return planar::hitByRay(piece, ray); });

#if KEEL_BOX2D_PINNED
  castNearFirst(treeOf(search.tree()), ray, search);
#else
  // The tree takes its direction from two points, and asserts that they differ. A fraction of a
  // long line serves for a ray of any length.
  const b2RayCastInput input{.p1 = toB2(ray.origin),
                             .p2 = toB2(ray.origin + ray.direction * kLongestCast),
                             .maxFraction = padded(ray.maxDistance) / kLongestCast};
  search.tree().RayCast(&search, input);
#endif
}

void shapeCast(const State& state, const SolverShapeCast& cast, HitSink& sink) {
  const Convex shape(cast.shape.geometry);
  const Placed moving{shape, planar::toFrame(cast.pose)};
  const auto test = [&](const Placed& piece) { return planar::hitByCast(piece, moving, cast); };
  Search search(state, sink, cast.maxDistance, test);
  if (search.visitOnly(cast.only)) return;

  const Bounds start = planar::boundsOf(moving);
  const Vec2 direction = planar::toVec2(cast.direction);
  ShapeSweep<std::remove_const_t<decltype(test)>> sweep{
      search, start, direction, sweptBox(start, direction, cast.maxDistance)};
  search.tree().Query(&sweep, sweep.box);
}

void overlap(const State& state, const SolverOverlap& query, HitSink& sink) {
  const Convex shape(query.shape.geometry);
  const Placed other{shape, planar::toFrame(query.pose)};
  Search search(state, sink, 0,
                [&](const Placed& piece) { return planar::hitByOverlap(piece, other, query); });
  if (search.visitOnly(query.only)) return;
  search.tree().Query(&search, toBox(planar::boundsOf(other), padded(query.margin)));
}

void pointQuery(const State& state, Vec3 point, HitSink& sink) {
  const Vec2 where = planar::toVec2(point);
  Search search(state, sink, 0, [&](const Placed& piece) -> std::optional<SolverHit> {
    const bool solid = piece.size() > 2 || piece.shape.radius() > 0;
    if (!solid || !planar::contains(piece.shape, piece.frame.toInner(where))) return std::nullopt;
    return SolverHit{.point = point};
  });
  search.tree().Query(&search, toBox({where, where}, padded(0)));
}

}  // namespace keel::box2d
