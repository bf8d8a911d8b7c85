#include "math/bounds_tree.hpp"

#include <algorithm>
#include <utility>

namespace keel::detail {
namespace {

// The margin in metres around an object that has moved, so that most steps leave the tree alone.
constexpr float kFatMargin = 0.25F;

// Returns the sum of a box's extents. Unlike area or volume, this cost also works for flat boxes.
float extentSum(const Bounds& bounds) {
  const Vec3 size = bounds.high - bounds.low;
  return size.x + size.y + size.z;
}

}  // namespace

void BoundsTree::placeLeaf(Key object, const Bounds& bounds) {
  const std::uint32_t known = leafOf(object);
  if (known != kNoNode) {
    const Bounds& fat = nodes_[known].bounds;
    if (contains(fat, bounds) && contains(grown(bounds, 2 * kFatMargin), fat)) return;
    removeLeaf(object);
  }

  const Bounds fat = known == kNoNode ? bounds : grown(bounds, kFatMargin);
  const std::uint32_t leaf = allocate({.bounds = fat, .object = object});
  if (slotOf(object) >= leaves_.size()) leaves_.resize(slotOf(object) + 1, kNoNode);
  leaves_[slotOf(object)] = leaf;
  if (empty()) {
    root_ = leaf;
    return;
  }
  const std::uint32_t sibling = bestSibling(fat);
  const std::uint32_t branch = allocate({});
  replace(sibling, branch);
  setChildren(branch, sibling, leaf);
  rebalanceFrom(branch);
}

void BoundsTree::removeLeaf(Key object) {
  const std::uint32_t leaf = leafOf(object);
  if (leaf == kNoNode) return;
  leaves_[slotOf(object)] = kNoNode;
  free_.push_back(leaf);
  const std::uint32_t branch = nodes_[leaf].parent;
  if (branch == kNoNode) {
    root_ = kNoNode;
    return;
  }
  const auto [first, second] = nodes_[branch].children;
  const std::uint32_t sibling = first == leaf ? second : first;
  replace(branch, sibling);
  free_.push_back(branch);
  rebalanceFrom(nodes_[sibling].parent);
}

std::uint32_t BoundsTree::leafOf(Key object) const {
  const std::uint32_t leaf = slotOf(object) < leaves_.size() ? leaves_[slotOf(object)] : kNoNode;
  return leaf != kNoNode && nodes_[leaf].object == object ? leaf : kNoNode;
}

std::uint32_t BoundsTree::allocate(const Node& node) {
  if (free_.empty()) {
    nodes_.push_back(node);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  nodes_[index] = node;
  return index;
}

// The leaf reached by always taking the child that would grow least, or else the smaller.
std::uint32_t BoundsTree::bestSibling(const Bounds& bounds) const {
  const auto cost = [&](std::uint32_t node) {
    const float joined = extentSum(merged(nodes_[node].bounds, bounds));
    return std::pair{joined - extentSum(nodes_[node].bounds), joined};
  };
  std::uint32_t node = root_;
  while (!nodes_[node].object) {
    const auto [first, second] = nodes_[node].children;
    node = cost(first) <= cost(second) ? first : second;
  }
  return node;
}

void BoundsTree::replace(std::uint32_t old, std::uint32_t with) {
  const std::uint32_t parent = nodes_[with].parent = nodes_[old].parent;
  if (parent == kNoNode) {
    root_ = with;
  } else {
    *std::ranges::find(nodes_[parent].children, old) = with;
  }
}

// Sets a branch's children, the taller first, and refits its bounds and height.
void BoundsTree::setChildren(std::uint32_t branch, std::uint32_t first, std::uint32_t second) {
  if (nodes_[first].height < nodes_[second].height) std::swap(first, second);
  nodes_[first].parent = nodes_[second].parent = branch;
  nodes_[branch].children = {first, second};
  nodes_[branch].bounds = merged(nodes_[first].bounds, nodes_[second].bounds);
  nodes_[branch].height = nodes_[first].height + 1;
}

// Refits each ancestor. Where one side is two levels taller, its taller half moves up a level and
// the short side moves down into its place.
void BoundsTree::rebalanceFrom(std::uint32_t branch) {
  for (; branch != kNoNode; branch = nodes_[branch].parent) {
    setChildren(branch, nodes_[branch].children[0], nodes_[branch].children[1]);
    const auto [tall, low] = nodes_[branch].children;
    if (nodes_[tall].height - nodes_[low].height < 2) continue;

    auto [raised, kept] = nodes_[tall].children;
    const Bounds& lowBounds = nodes_[low].bounds;
    if (nodes_[raised].height == nodes_[kept].height &&
        extentSum(merged(nodes_[raised].bounds, lowBounds)) <
            extentSum(merged(nodes_[kept].bounds, lowBounds))) {
      std::swap(raised, kept);
    }
    setChildren(tall, kept, low);
    setChildren(branch, raised, tall);
  }
}

}  // namespace keel::detail
