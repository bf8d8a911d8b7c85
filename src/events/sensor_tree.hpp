// Finds the sensors near a box, so that a moving body pays nothing for the ones that are far away.
//
// The tree is a height-balanced AABB tree of fattened boxes. It is derived from the world's state,
// and only ever narrows the search: its shape, which depends on history, decides no result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "keel/ids.hpp"
#include "math/bounds.hpp"
#include "support/table.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class SensorTree {
 public:
  bool empty() const { return root_ == kNoSlot; }

  /// Adds the sensor, or moves it.
  void place(ColliderId sensor, const Bounds& bounds);

  /// Removes the sensor, if it is in the tree.
  void remove(ColliderId sensor);

  /// Calls `visit(ColliderId)` for at least the sensors that overlap `bounds`.
  template <class F>
  void forEachNear(const Bounds& bounds, F&& visit) const {
    if (empty() || !overlaps(nodes_[root_].bounds, bounds)) return;
    std::array<std::uint32_t, kMaxHeight> pending;
    std::size_t count = 0;
    pending[count++] = root_;
    while (count > 0) {
      const Node& node = nodes_[pending[--count]];
      if (node.sensor) {
        visit(node.sensor);
        continue;
      }
      for (const std::uint32_t child : node.children) {
        if (overlaps(nodes_[child].bounds, bounds)) pending[count++] = child;
      }
    }
  }

 private:
  static constexpr std::size_t kMaxHeight = 64;  // Twice what 2^24 balanced leaves need.

  struct Node {
    Bounds bounds{};
    ColliderId sensor{};  // Null on a branch.
    std::array<std::uint32_t, 2> children{kNoSlot, kNoSlot};
    std::uint32_t parent{kNoSlot};
    int height{};
  };

  std::uint32_t leafOf(ColliderId sensor) const;
  std::uint32_t allocate(const Node& node);
  std::uint32_t bestSibling(const Bounds& bounds) const;
  void replace(std::uint32_t old, std::uint32_t with);
  void setChildren(std::uint32_t branch, std::uint32_t first, std::uint32_t second);
  void rebalanceFrom(std::uint32_t branch);

  Vector<Node> nodes_;
  Vector<std::uint32_t> free_;
  Vector<std::uint32_t> leaves_;  // Each sensor's leaf node, by collider slot.
  std::uint32_t root_{kNoSlot};
};

}  // namespace keel::detail
