#include "box2d3/internals/trees.hpp"

#include <algorithm>
#include <utility>

namespace keel::box2d3 {
namespace {

/// The first members of `b2World`: its arena, and the start of its broad phase.
struct WorldLayout {
  void* arena;
  std::array<int, 4> arenaSizes;
  void* arenaEntries;
  std::array<int, 2> arenaEntryCounts;
  std::array<b2DynamicTree, b2_bodyTypeCount> trees;
};

bool isLeafOf(TreeNode node, b2ShapeId shape) {
  return node.isLeaf() && node.shapeIndex() == shape.index1 &&
         b2AABB_Contains(node.nodes[node.index].box, b2Shape_GetAABB(shape));
}

}  // namespace

b2WorldId Trees::createWorld(b2WorldDef def) {
  trees_ = nullptr;
  enqueue_ = std::exchange(def.enqueueTask, enqueue);
  finish_ = std::exchange(def.finishTask, finish);
  taskContext_ = std::exchange(def.userTaskContext, this);
  def.workerCount = std::max(def.workerCount, 1);
  const b2WorldId world = b2CreateWorld(&def);
  if (world.index1 != 0) b2World_Step(world, 1, 1);
  return world;
}

void* Trees::enqueue(b2TaskCallback* run, int count, int range, void* context, void* self) {
  Trees& owner = *static_cast<Trees*>(self);
  if (owner.trees_ == nullptr) {
    owner.trees_ = static_cast<const WorldLayout*>(context)->trees.data();
  } else if (owner.enqueue_ != nullptr) {
    return owner.enqueue_(run, count, range, context, owner.taskContext_);
  }
  run(0, count, 0, context);
  return nullptr;  // tells Box2D that the task is done
}

void Trees::finish(void* task, void* self) {
  const Trees& owner = *static_cast<Trees*>(self);
  owner.finish_(task, owner.taskContext_);
}

// The counts are compared first, since a pointer at a wrong place must not be followed.
bool Trees::holdOnly(b2ShapeId a, b2ShapeId b) const {
  if (trees_ == nullptr) return false;
  const b2DynamicTree& tree = trees_[b2_dynamicBody];
  if (tree.proxyCount != 2 || tree.nodeCount != 3 || trees_[b2_staticBody].nodeCount != 0 ||
      trees_[b2_kinematicBody].nodeCount != 0)
    return false;

  Roots roots{};
  const TreeNode root = listRoots(roots).front();
  const auto isInTree = [&tree](TreeNode node) {
    return node.index >= 0 && node.index < tree.nodeCapacity;
  };
  if (root.isLeaf() || !isInTree(root.first()) || !isInTree(root.second())) return false;
  return (isLeafOf(root.first(), a) && isLeafOf(root.second(), b)) ||
         (isLeafOf(root.first(), b) && isLeafOf(root.second(), a));
}

}  // namespace keel::box2d3
