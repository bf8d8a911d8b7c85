// Finds the candidates for `planar::Queries`. Box2D's own answers drift with distance, and leave
// out depths and much of what a query starts inside.
#pragma once

#include <algorithm>
#include <utility>

#include "box2d3/state.hpp"
#include "kit/planar/search.hpp"

namespace keel::box2d3 {

class BroadPhase {
 public:
  explicit BroadPhase(const State& state) : state_(state) {}

  const ColliderSlot* find(ColliderId id) const { return findSlot(state_.colliders, id); }

  static planar::Frame frameOf(const ColliderSlot& collider) {
    return toFrame(b2Body_GetTransform(collider.body)).toOuter(toFrame(collider.offset));
  }

  template <class Search>
  void searchBox(const planar::Bounds& box, Search& search) const {
    Walk<Search> walk{state_, search};
    b2World_OverlapAABB(
        state_.world.id(), {toB2(box.lower), toB2(box.upper)}, kAllShapes,
        [](b2ShapeId shape, void* self) { return static_cast<Walk<Search>*>(self)->offer(shape); },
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
    const planar::Vec2 origin = planar::toVec2(ray.origin);
    searchBox(planar::grown({origin, origin}, planar::padded(0)), search);
    if (search.cutoff() <= 0) return;

    if (!state_.hasOutlines) return searchLine(ray.origin, ray.direction, search, nullptr);

    // Box2D's test of a segment has no tolerance, so a ray through a corner can miss both sides. So
    // two rays are cast, just to its left and just to its right.
    const float gap = 1e-4F + 1e-6F * (length(ray.origin) + std::min(search.cutoff(), 1e3F) / 4);
    const Vec3 aside = Vec3{-ray.direction.y, ray.direction.x} * gap;
    const b2RayCastInput left{toB2(ray.origin + aside),
                              toB2(ray.direction * planar::padded(search.cutoff())), 1};
    searchLine(ray.origin + aside, ray.direction, search, nullptr);
    if (search.cutoff() > 0) searchLine(ray.origin - aside, ray.direction, search, &left);
  }

 private:
  /// Casts one ray through Box2D's trees. Skips the shapes that the ray `earlier` hits, if that is
  /// given.
  template <class Search>
  void searchLine(Vec3 origin, Vec3 direction, Search& search,
                  const b2RayCastInput* earlier) const {
    Walk<Search> walk{state_, search, planar::padded(search.cutoff()), earlier};
    const auto onHit = [](b2ShapeId shape, b2Vec2, b2Vec2, float, void* context) {
      auto& self = *static_cast<Walk<Search>*>(context);
      if (self.earlier != nullptr && b2Shape_RayCast(shape, self.earlier).hit) return -1.0F;
      return self.offer(shape) ? planar::padded(self.search.cutoff()) / self.length : 0;
    };
    b2World_CastRay(state_.world.id(), toB2(origin), toB2(direction * walk.length), kAllShapes,
                    onHit, &walk);
  }

  template <class Search>
  struct Walk {
    const State& state;
    Search& search;
    float length{};
    const b2RayCastInput* earlier{};

    /// Offers a shape to the search, and returns whether the search goes on. After a refusal Box2D
    /// still calls back from each of its three trees.
    bool offer(b2ShapeId shape) {
      if (search.cutoff() < 0) return false;
      const Piece& piece = state.pieceOf(shape);
      if (piece.extra && length == 0) return true;  // a ray sees only the side that faces it
      const ColliderSlot& collider = state.colliders[slotOf(piece.collider)];
      return search.offer(collider, piece.segment, [&] { return frameOf(collider); });
    }
  };

  const State& state_;
};

}  // namespace keel::box2d3
