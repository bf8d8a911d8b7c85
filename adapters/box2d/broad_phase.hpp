// Box2D's tree finds the candidates, and plane geometry tests their true outlines. Box2D 2.4.1's
// own tests include the skin, miss what they start inside, drift with distance, and in part race on
// global counters.
//
// The tree's shape is not saved, so it must not decide what the core's own queries are told.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>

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

  /// Offers a convex solid once, however many of its pieces are in the box.
  template <class Search>
  void searchBox(const planar::Bounds& bounds, Search& search) const {
    const b2AABB box = toBox(bounds);
    query(box, [&](int32 proxyId) { return repeatsSolid(proxyId, box) || offer(proxyId, search); });
  }

  /// Box2D 2.4.1's tree cannot sweep a box. This searches the box around the whole sweep, shrinks
  /// that box as hits come in, and skips the leaves that lie beside the path.
  ///
  /// The order decides which hits beyond the nearest are seen. So a sweep among few leaves, such as
  /// a character's, takes them nearest first.
  template <class Search>
  void searchSweep(const planar::Bounds& start, planar::Vec2 direction, Search& search) const {
    const auto remaining = [&] {
      return toBox(planar::swept(start, direction, 0, planar::padded(search.cutoff())));
    };
    const auto isBeside = [&](int32 proxyId) {
      const b2AABB& leaf = tree_.GetFatAABB(proxyId);
      const planar::Vec2 least = toVec2(leaf.lowerBound) - start.upper;
      const planar::Vec2 most = toVec2(leaf.upperBound) - start.lower;
      const planar::Vec2 size = most - least;
      const double width = std::abs(direction.x) * size.y + std::abs(direction.y) * size.x;
      return std::abs(cross(direction, least + most)) > width;
    };
    b2AABB box = remaining();  // the tree reads this afresh at every node
    const auto visit = [&](int32 proxyId) {
      if (!offer(proxyId, search)) return false;
      box = remaining();
      return true;
    };

    std::array<SweptLeaf, kMostSorted> leaves;  // NOLINT(*-member-init): written before it is read
    std::size_t count = 0;
    const bool areFew = query(box, [&](int32 proxyId) {
      if (isBeside(proxyId) || isBackSide(*leafAt(proxyId).fixture)) return true;
      if (count == leaves.size()) return false;
      leaves[count++] = sweptLeaf(proxyId, toB2(direction));
      return true;
    });
    if (!areFew) {
      query(box, [&](int32 proxyId) { return isBeside(proxyId) || visit(proxyId); });
      return;
    }
    const std::span found = std::span(leaves).first(count);
    std::ranges::sort(found, {}, &SweptLeaf::order);
    for (const SweptLeaf& leaf : found) {
      if (b2TestOverlap(tree_.GetFatAABB(leaf.proxyId), box) && !visit(leaf.proxyId)) return;
    }
  }

  template <class Search>
  void searchRay(const SolverRay& ray, Search& search) const {
    const std::optional<TreeNode> root = rootOf(tree_);
    if (!root) return;
    planar::castNearFirst<TreeNode>({&*root, 1}, ray, search,
                                    [&](TreeNode leaf) { return offer(leaf.index, search); });
  }

 private:
  static constexpr std::size_t kMostSorted = 64;

  struct SweptLeaf {
    float front;  ///< How far along the sweep's direction the leaf's box begins.
    std::uint32_t collider, piece;
    int32 proxyId;

    std::tuple<float, std::uint32_t, std::uint32_t> order() const {
      return {front, collider, piece};
    }
  };

  static b2AABB toBox(const planar::Bounds& box) { return {toB2(box.lower), toB2(box.upper)}; }

  static planar::Frame frameOf(const ColliderSlot& collider, const b2Body& body) {
    return toFrame(body.GetTransform()).toOuter(toFrame(collider.offset));
  }

  /// Returns false if `visitLeaf` did.
  template <class VisitLeaf>
  bool query(const b2AABB& box, VisitLeaf visitLeaf) const {
    const std::optional<TreeNode> root = rootOf(tree_);
    return !root || visitLeaves(*root, box, visitLeaf);
  }

  const b2FixtureProxy& leafAt(int32 proxyId) const {
    return *static_cast<const b2FixtureProxy*>(tree_.GetUserData(proxyId));
  }

  SweptLeaf sweptLeaf(int32 proxyId, b2Vec2 direction) const {
    const b2AABB& box = tree_.GetFatAABB(proxyId);
    const b2FixtureProxy& leaf = leafAt(proxyId);
    return {b2Dot(direction, box.GetCenter()) - b2Dot(b2Abs(direction), box.GetExtents()),
            slotOf(*leaf.fixture), pieceOf(*leaf.fixture, leaf.childIndex), proxyId};
  }

  /// Whether the leaf is a piece of a convex solid that has an earlier piece in the box.
  bool repeatsSolid(int32 proxyId, const b2AABB& box) const {
    b2Fixture* fixture = leafAt(proxyId).fixture;
    const ColliderSlot& collider = state_.colliders[slotOf(*fixture)];
    const b2Fixture* earlier = collider.firstFixture;
    if (earlier == fixture || !planar::isOneConvex(collider.shape)) return false;
    for (; earlier != fixture; earlier = earlier->GetNext()) {
      if (b2TestOverlap(tree_.GetFatAABB(proxiesOf(*earlier).front().proxyId), box)) return true;
    }
    return false;
  }

  /// Offers a leaf's collider to the search, and returns whether the search goes on.
  template <class Search>
  bool offer(int32 proxyId, Search& search) const {
    const b2FixtureProxy& proxy = leafAt(proxyId);
    b2Fixture& fixture = *proxy.fixture;
    const ColliderSlot& collider = state_.colliders[slotOf(fixture)];
    return isBackSide(fixture) || search.offer(collider, pieceOf(fixture, proxy.childIndex), [&] {
      return frameOf(collider, *fixture.GetBody());
    });
  }

  const State& state_;
  const b2BroadPhase& tree_;
};

}  // namespace keel::box2d
