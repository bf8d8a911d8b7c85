// A ray's walk of a solver's trees of boxes, nearest node first.
//
// A `Node` is a small value with `box()`, which has a `lowerBound` and an `upperBound`, `isLeaf()`,
// `first()` and `second()`.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "keel/solver/queries.hpp"
#include "kit/planar/search.hpp"

namespace keel::planar {

/// Calls `visitLeaf(node)` for each leaf that the ray enters before the search's cutoff, until that
/// returns false.
template <class Node, class Search, class VisitLeaf>
class TreeRaycast {
 public:
  TreeRaycast(const SolverRay& ray, const Search& search, VisitLeaf visitLeaf)
      : origin_(ray.origin),
        inverse_{inverseOf(ray.direction.x), inverseOf(ray.direction.y)},
        search_(search),
        visitLeaf_(visitLeaf) {}

  /// Takes the roots of a few trees. Returns false if `visitLeaf` did.
  bool walk(std::span<const Node> roots) {
    std::array<Visit, kMostWaiting> waiting;  // NOLINT(*-member-init): written before it is read
    std::size_t count = 0;
    for (const Node root : roots) {
      waiting[count] = visitOf(root);
      for (std::size_t i = count++; i > 0 && waiting[i - 1].entry < waiting[i].entry; --i)
        std::swap(waiting[i - 1], waiting[i]);
    }

    while (count > 0) {
      const float reach = padded(search_.cutoff());
      Visit visit = waiting[--count];
      while (visit.entry <= reach && !visit.node.isLeaf()) {
        Visit other = visitOf(visit.node.second());
        visit = visitOf(visit.node.first());
        if (other.entry < visit.entry) std::swap(visit, other);
        if (other.entry > reach) continue;
        if (count < kMostWaiting) {
          waiting[count++] = other;
        } else if (!walkAside(other.node)) {
          return false;
        }
      }
      if (visit.entry <= reach && !visitLeaf_(visit.node)) return false;
    }
    return true;
  }

 private:
  /// Only a lopsided tree is deeper than this.
  static constexpr std::size_t kMostWaiting = 64;

  struct Visit {
    Node node;
    float entry;
  };

  static float inverseOf(float part) { return std::abs(part) < 1e-20F ? 1e20F : 1 / part; }

  bool walkAside(Node node) { return walk({&node, 1}); }

  // The leaves' margins are far wider than the rounding here, except along a very long ray.
  Visit visitOf(Node node) const {
    const auto& box = node.box();
    const float x0 = (box.lowerBound.x - origin_.x) * inverse_.x;
    const float x1 = (box.upperBound.x - origin_.x) * inverse_.x;
    const float y0 = (box.lowerBound.y - origin_.y) * inverse_.y;
    const float y1 = (box.upperBound.y - origin_.y) * inverse_.y;
    const float entry = std::max({std::min(x0, x1), std::min(y0, y1), 0.0F}) * 0.999999F;
    return {node, entry <= std::min(std::max(x0, x1), std::max(y0, y1)) ? entry : kInfinity};
  }

  Vec3 origin_, inverse_;
  const Search& search_;
  VisitLeaf visitLeaf_;
};

template <class Node, class Search, class VisitLeaf>
void castNearFirst(std::span<const Node> roots, const SolverRay& ray, const Search& search,
                   VisitLeaf visitLeaf) {
  TreeRaycast<Node, Search, VisitLeaf>(ray, search, visitLeaf).walk(roots);
}

}  // namespace keel::planar
