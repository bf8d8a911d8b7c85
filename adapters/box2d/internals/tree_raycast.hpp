// A ray's walk of Box2D's tree, nearest node first. Box2D 2.4.1's own walk takes the children in a
// fixed order, so it meets most of what is on the line before it meets the nearest leaf.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "box2d/internals/members.hpp"

namespace keel::box2d {

/// Calls `visitLeaf(proxyId)` for each leaf that the ray enters within `reachNow()`, until that
/// returns false.
template <class Reach, class VisitLeaf>
void castNearFirst(const b2BroadPhase& broadPhase, const SolverRay& ray, Reach reachNow,
                   VisitLeaf visitLeaf) {
  const b2TreeNode* nodes = broadPhase.*kTree.*kNodes;
  const int32 root = broadPhase.*kTree.*kRoot;
  const b2Vec2 origin = toB2(ray.origin);
  const auto inverseOf = [](float part) { return std::abs(part) < 1e-20F ? 1e20F : 1 / part; };
  const b2Vec2 inverse(inverseOf(ray.direction.x), inverseOf(ray.direction.y));

  // The leaves' margins are far wider than the rounding here, except along a very long ray.
  const auto entryInto = [&](int32 node) {
    const b2Vec2 low = nodes[node].aabb.lowerBound - origin;
    const b2Vec2 high = nodes[node].aabb.upperBound - origin;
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
  if (root != b2_nullNode) waiting.Push({root, 0});
  float reach = reachNow();
  while (waiting.GetCount() > 0) {
    Visit visit = waiting.Pop();
    while (visit.entry <= reach && !nodes[visit.node].IsLeaf()) {
      const b2TreeNode& node = nodes[visit.node];
      Visit other{node.child2, entryInto(node.child2)};
      visit = {node.child1, entryInto(node.child1)};
      if (other.entry < visit.entry) std::swap(visit, other);
      if (other.entry <= reach) waiting.Push(other);
    }
    if (visit.entry > reach) continue;
    if (!visitLeaf(visit.node)) return;
    reach = reachNow();
  }
}

}  // namespace keel::box2d
