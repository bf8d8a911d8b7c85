// Reads Box2D's tree directly. Box2D 2.4.1's own ray takes the children in a fixed order, so it
// meets most of what is on the line before it meets the nearest leaf. Its search of a box stacks
// every child before it tests it.
#pragma once

#include <algorithm>
#include <optional>

#include "box2d/internals/members.hpp"

namespace keel::box2d {

struct TreeNode {
  const b2TreeNode* nodes;
  int32 index;  ///< A leaf's index is its proxy's id.

  const b2AABB& box() const { return nodes[index].aabb; }
  bool isLeaf() const { return nodes[index].IsLeaf(); }
  TreeNode first() const { return {nodes, nodes[index].child1}; }
  TreeNode second() const { return {nodes, nodes[index].child2}; }
  TreeNode parent() const { return {nodes, nodes[index].parent}; }

  bool overlaps(const b2AABB& other) const {
    const b2Vec2 gap =
        b2Max(other.lowerBound - box().upperBound, box().lowerBound - other.upperBound);
    return std::max(gap.x, gap.y) <= 0;
  }
};

inline std::optional<TreeNode> rootOf(const b2BroadPhase& broadPhase) {
  const b2DynamicTree& tree = broadPhase.*kTree;
  if (tree.*kRoot == b2_nullNode) return std::nullopt;
  return TreeNode{tree.*kNodes, tree.*kRoot};
}

/// Calls `visit(proxyId)` for each leaf under `node` whose box overlaps `box`, and returns false as
/// soon as that does. `box` is read afresh at every node. The tree is balanced, so this is shallow.
template <class Visit>
bool visitLeaves(TreeNode node, const b2AABB& box, Visit& visit) {
  for (; !node.isLeaf(); node = node.first()) {
    if (node.second().overlaps(box) && !visitLeaves(node.second(), box, visit)) return false;
    if (!node.first().overlaps(box)) return true;
  }
  return !node.overlaps(box) || visit(node.index);
}

/// Visits the other leaves whose boxes overlap that of `leaf`. It climbs from there, and so tests
/// none of the leaf's ancestors.
template <class Visit>
void visitNeighbours(TreeNode leaf, Visit visit) {
  const b2AABB box = leaf.box();
  for (TreeNode at = leaf; at.parent().index != b2_nullNode; at = at.parent()) {
    const TreeNode parent = at.parent();
    const TreeNode sibling{at.nodes, parent.first().index + parent.second().index - at.index};
    if (sibling.overlaps(box)) visitLeaves(sibling, box, visit);
  }
}

}  // namespace keel::box2d
