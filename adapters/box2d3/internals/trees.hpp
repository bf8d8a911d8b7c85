// Reads a world's trees directly, for `planar::castNearFirst`. Box2D 3.1's own ray tests each shape
// on the way, with no tolerance at a segment's ends, before the adapter can test it exactly.
//
// No call of Box2D's gives the trees. But the first task of a step has the world's address as its
// context, and the trees are near the start of the world. `checkLibrary` probes all of this.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <cstdint>
#include <span>

namespace keel::box2d3 {

/// The layout of `b2TreeNode`, which Box2D defines in a source file.
struct NodeLayout {
  b2AABB box;
  std::uint64_t categories;
  std::array<std::int32_t, 2> children;  ///< In a leaf, the first is the index of its shape.
  std::int32_t parent;
  std::uint16_t height, flags;
};

struct TreeNode {
  const NodeLayout* nodes;
  std::int32_t index;

  /// In metres.
  b2AABB box() const {
    const b2AABB& own = nodes[index].box;
    const float scale = 1 / b2GetLengthUnitsPerMeter();
    return {scale * own.lowerBound, scale * own.upperBound};
  }

  bool isLeaf() const { return nodes[index].height == 0; }
  TreeNode first() const { return {nodes, nodes[index].children[0]}; }
  TreeNode second() const { return {nodes, nodes[index].children[1]}; }

  /// A leaf's `b2ShapeId::index1`.
  std::int32_t shapeIndex() const { return nodes[index].children[0] + 1; }
};

class Trees {
 public:
  using Roots = std::array<TreeNode, b2_bodyTypeCount>;

  Trees() = default;
  Trees(const Trees&) = delete;
  Trees& operator=(const Trees&) = delete;
  ~Trees() = default;

  /// Creates a world, as `b2CreateWorld` does, and finds its trees. The world's tasks pass through
  /// this object, which must outlive it.
  b2WorldId createWorld(b2WorldDef def);

  /// Returns the roots of the trees that are not empty, in `roots`.
  std::span<const TreeNode> listRoots(Roots& roots) const {
    std::size_t count = 0;
    for (const b2DynamicTree& tree : std::span(trees_, roots.size())) {
      if (tree.nodeCount > 0)
        roots[count++] = {reinterpret_cast<const NodeLayout*>(tree.nodes), tree.root};
    }
    return {roots.data(), count};
  }

  /// Returns whether the trees read as they should, in a world that holds only these two dynamic
  /// shapes.
  bool holdOnly(b2ShapeId a, b2ShapeId b) const;

 private:
  static void* enqueue(b2TaskCallback* run, int count, int range, void* context, void* self);
  static void finish(void* task, void* self);

  const b2DynamicTree* trees_{};

  // The world's own task callbacks, which are null for one thread.
  b2EnqueueTaskCallback* enqueue_{};
  b2FinishTaskCallback* finish_{};
  void* taskContext_{};
};

}  // namespace keel::box2d3
