// Finds the objects near a box, so that a body pays nothing for sensors or fields that are far
// away.
//
// The tree is a height-balanced AABB tree of fattened boxes, in metres. It is derived from the
// world's state, and only ever narrows a search: its shape, which depends on history, decides no
// result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "keel/ids.hpp"
#include "math/bounds.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Holds objects of one kind, by id.
class BoundsTree {
 public:
  bool empty() const { return root_ == kNoNode; }

  /// Adds the object, or moves it.
  template <class Tag>
  void place(Id<Tag> object, const Bounds& bounds) {
    placeLeaf(Key::fromBits(object.bits()), bounds);
  }

  /// Removes the object, if it is in the tree.
  template <class Tag>
  void remove(Id<Tag> object) {
    removeLeaf(Key::fromBits(object.bits()));
  }

  /// Returns the box that the tree keeps for an object that it has, which holds the one it was
  /// given.
  template <class Tag>
  const Bounds& boundsOf(Id<Tag> object) const {
    return nodes_[leaves_[slotOf(object)]].bounds;
  }

  /// Asks `test(IdType)` about at least the objects that overlap `bounds`, until one passes.
  template <class IdType, class F>
  bool anyNear(const Bounds& bounds, F&& test) const {
    if (empty() || !overlaps(nodes_[root_].bounds, bounds)) return false;
    std::array<std::uint32_t, kMaxHeight> pending;
    std::size_t count = 0;
    pending[count++] = root_;
    while (count > 0) {
      const Node& node = nodes_[pending[--count]];
      if (node.object) {
        if (test(IdType::fromBits(node.object.bits()))) return true;
        continue;
      }
      for (const std::uint32_t child : node.children) {
        if (overlaps(nodes_[child].bounds, bounds)) pending[count++] = child;
      }
    }
    return false;
  }

  /// Calls `visit(IdType)` for at least the objects that overlap `bounds`.
  template <class IdType, class F>
  void forEachNear(const Bounds& bounds, F&& visit) const {
    anyNear<IdType>(bounds, [&visit](IdType object) {
      visit(object);
      return false;
    });
  }

 private:
  using Key = Id<BoundsTree>;

  static constexpr std::uint32_t kNoNode = UINT32_MAX;
  static constexpr std::size_t kMaxHeight = 64;  // Twice what 2^24 balanced leaves need.

  struct Node {
    Bounds bounds{};
    Key object{};  // Null on a branch.
    std::array<std::uint32_t, 2> children{kNoNode, kNoNode};
    std::uint32_t parent{kNoNode};
    int height{};
  };

  void placeLeaf(Key object, const Bounds& bounds);
  void removeLeaf(Key object);
  std::uint32_t leafOf(Key object) const;
  std::uint32_t allocate(const Node& node);
  std::uint32_t bestSibling(const Bounds& bounds) const;
  void replace(std::uint32_t old, std::uint32_t with);
  void setChildren(std::uint32_t branch, std::uint32_t first, std::uint32_t second);
  void rebalanceFrom(std::uint32_t branch);

  Vector<Node> nodes_;
  Vector<std::uint32_t> free_;
  Vector<std::uint32_t> leaves_;  // Each object's leaf node, by its slot.
  std::uint32_t root_{kNoNode};
};

}  // namespace keel::detail
