// Box2D's tree finds the candidates, and plane geometry tests their true outlines. Box2D 2.4.1's
// own tests include the skin, miss what they start inside, drift with distance, and in part race on
// global counters.
#pragma once

#include <cmath>
#include <optional>

#include "box2d/common/state.hpp"
#include "box2d/internals/tree_node.hpp"
#include "kit/planar/search.hpp"
#include "kit/planar/tree_raycast.hpp"

namespace keel::box2d {

/// Finds the candidates for `planar::Queries`.
class BroadPhase {
 public:
  explicit BroadPhase(const State& state)
      : state_(state), tree_(state.world.GetContactManager().m_broadPhase) {}

  const ColliderSlot* find(ColliderId id) const { return state_.colliders.find(id); }
  static planar::Frame frameOf(const ColliderSlot& slot) { return frameOf(slot, slot.body()); }

  template <class Search>
  void searchBox(const planar::Bounds& box, Search& search) const {
    query(toBox(box), [&](int32 proxyId) { return offer(proxyId, search); });
  }

  /// Box2D 2.4.1's tree cannot sweep a box. This searches the box around the whole sweep, shrinks
  /// that box as hits come in, and skips the leaves that lie beside the path.
  template <class Search>
  void searchSweep(const planar::Bounds& start, planar::Vec2 direction, Search& search) const {
    const auto remaining = [&] {
      return toBox(planar::swept(start, direction, 0, planar::padded(search.cutoff())));
    };
    b2AABB box = remaining();  // the tree reads this afresh at every node
    query(box, [&](int32 proxyId) {
      const b2AABB& leaf = tree_.GetFatAABB(proxyId);
      const planar::Vec2 least = toVec2(leaf.lowerBound) - start.upper;
      const planar::Vec2 most = toVec2(leaf.upperBound) - start.lower;
      const planar::Vec2 size = most - least;
      const double width = std::abs(direction.x) * size.y + std::abs(direction.y) * size.x;
      if (std::abs(cross(direction, least + most)) > width) return true;

      if (!offer(proxyId, search)) return false;
      box = remaining();
      return true;
    });
  }

  template <class Search>
  void searchRay(const SolverRay& ray, Search& search) const {
    const std::optional<TreeNode> root = rootOf(tree_);
    if (!root) return;
    planar::castNearFirst<TreeNode>({&*root, 1}, ray, search,
                                    [&](TreeNode leaf) { return offer(leaf.index, search); });
  }

 private:
  static b2AABB toBox(const planar::Bounds& box) { return {toB2(box.lower), toB2(box.upper)}; }

  static planar::Frame frameOf(const ColliderSlot& collider, const b2Body& body) {
    return toFrame(body.GetTransform()).toOuter(toFrame(collider.offset));
  }

  template <class VisitLeaf>
  void query(const b2AABB& box, VisitLeaf visitLeaf) const {
    if (const std::optional<TreeNode> root = rootOf(tree_)) visitLeaves(*root, box, visitLeaf);
  }

  /// Offers a leaf's collider to the search, and returns whether the search goes on.
  template <class Search>
  bool offer(int32 proxyId, Search& search) const {
    const auto& proxy = *static_cast<const b2FixtureProxy*>(tree_.GetUserData(proxyId));
    b2Fixture& fixture = *proxy.fixture;
    const ColliderSlot& collider = state_.colliders[slotOf(fixture)];
    return isBackSide(fixture) ||
           search.offer(collider, static_cast<std::uint32_t>(proxy.childIndex),
                        [&] { return frameOf(collider, *fixture.GetBody()); });
  }

  const State& state_;
  const b2BroadPhase& tree_;
};

}  // namespace keel::box2d
