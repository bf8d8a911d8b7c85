// Finds the candidates for `planar::Queries`. Box2D's own answers drift with distance, and leave
// out depths and much of what a query starts inside.
#pragma once

#include <algorithm>
#include <utility>

#include "box2d3/state.hpp"
#include "kit/planar/search.hpp"
#include "kit/planar/tree_raycast.hpp"

namespace keel::box2d3 {

class BroadPhase {
 public:
  explicit BroadPhase(const State& state) : state_(state) {}

  const ColliderSlot* find(ColliderId id) const { return state_.colliders.find(id); }

  static planar::Frame frameOf(const ColliderSlot& collider) {
    return toFrame(b2Body_GetTransform(collider.body)).toOuter(toFrame(collider.offset));
  }

  template <class Search>
  void searchBox(const planar::Bounds& box, Search& search) const {
    Walk<Search> walk{state_, search};
    b2World_OverlapAABB(
        state_.world.id(), {toB2(box.lower), toB2(box.upper)}, kAllShapes,
        [](b2ShapeId shape, void* self) {
          return static_cast<Walk<Search>*>(self)->offer(shape.index1);
        },
        &walk);
  }

  /// Searches the sweep in intervals that double in length, so that a near hit spares the rest of a
  /// long sweep.
  template <class Search>
  void searchSweep(const planar::Bounds& start, planar::Vec2 direction, Search& search) const {
    double from = 0;
    double to = 2 * length(start.upper - start.lower) + 1;
    while (search.cutoff() >= 0 && from < planar::padded(search.cutoff())) {
      const double end = std::min<double>(to, planar::padded(search.cutoff()));
      searchBox(planar::swept(start, direction, from, end), search);
      from = std::exchange(to, 2 * to);
    }
  }

  template <class Search>
  void searchRay(const SolverRay& ray, Search& search) const {
    Walk<Search> walk{state_, search};
    Trees::Roots roots;
    planar::castNearFirst(state_.world.trees().listRoots(roots), ray, search,
                          [&walk](TreeNode leaf) { return walk.offer(leaf.shapeIndex()); });
  }

 private:
  template <class Search>
  struct Walk {
    const State& state;
    Search& search;

    /// Offers a shape to the search, and returns whether the search goes on. After a refusal Box2D
    /// still calls back from each of its three trees.
    bool offer(std::int32_t shapeIndex) {
      if (search.cutoff() < 0) return false;
      const Piece& piece = state.pieces[static_cast<std::size_t>(shapeIndex)];
      if (piece.extra) return true;
      const ColliderSlot& collider = state.colliders[slotOf(piece.collider)];
      return search.offer(collider, piece.segment, [&] { return frameOf(collider); });
    }
  };

  const State& state_;
};

}  // namespace keel::box2d3
