// The seam's four queries, for a solver that only has to find the candidates.
//
// A `BroadPhase` has `find(id)`, which gives a record with an `id` and a `shape` or null, and
// `frameOf(record)`. Its `searchBox`, `searchSweep` and `searchRay` call `Search::offer` for each
// piece that may lie there.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "keel/limits.hpp"
#include "keel/solver/tile_edges.hpp"
#include "kit/planar/hits.hpp"

namespace keel::planar {

/// A length above that of any line between two places that Keel accepts.
inline constexpr float kLongestCast = 8 * limits::kMaxCoordinate;

/// A little more than `distance`, to cover the rounding of a tree's single-precision tests.
inline float padded(float distance) { return std::min(distance, kLongestCast) * 1.00001F + 0.001F; }

inline Bounds grown(const Bounds& bounds, double margin) {
  return {bounds.lower - Vec2{margin, margin}, bounds.upper + Vec2{margin, margin}};
}

/// Returns the bounds that `start` covers while it moves between two distances.
inline Bounds swept(const Bounds& start, Vec2 direction, double from, double to) {
  const Vec2 a = direction * from;
  const Vec2 b = direction * to;
  return {start.lower + Vec2{std::min(a.x, b.x), std::min(a.y, b.y)},
          start.upper + Vec2{std::max(a.x, b.x), std::max(a.y, b.y)}};
}

/// Whether a shape is a solid that is not cut into parts.
inline bool isOneConvex(const Shape& shape) {
  return shape.type() == ShapeType::Polygon ? convexPartsOf(shape).empty()
                                            : !isHollow(shape.type());
}

/// Runs `test`, which takes a `Placed` piece and may return a hit, on the pieces that it is
/// offered, and passes the hits to the sink.
template <class Test>
class Search {
 public:
  Search(HitSink& sink, float maxDistance, Test test)
      : sink_(sink), test_(test), cutoff_(maxDistance) {}

  /// The distance beyond which hits are not wanted. It is negative once none are.
  float cutoff() const { return cutoff_; }

  /// Tests a convex solid, any piece of which stands for all of it, or else one segment or convex
  /// part. `place` gives the collider's frame. Returns whether to go on.
  template <class Collider, class Place>
  bool offer(const Collider& collider, std::uint32_t index, Place place) {
    if (collider.id == lastSolid_ || !sink_.accepts(collider.id)) return true;
    const bool isWhole = isOneConvex(collider.shape);
    if (isWhole) lastSolid_ = collider.id;

    const Convex piece = isWhole ? Convex{collider.shape} : pieceOf(collider.shape, index);
    std::optional<SolverHit> hit = test_(Placed{piece, place()});
    if (!hit || hit->distance > cutoff_) return true;
    hit->collider = collider.id;
    hit->triangle = isWhole ? 0 : index;
    cutoff_ = std::min(cutoff_, sink_.add(*hit));
    return cutoff_ >= 0;
  }

  /// Tests `only` at once if it is a convex solid, and returns whether that answers the query.
  template <class BroadPhase>
  bool offerOnly(const BroadPhase& broadPhase, ColliderId only) {
    if (!only) return false;
    const auto* collider = broadPhase.find(only);
    if (collider == nullptr) return true;
    if (!isOneConvex(collider->shape)) return false;
    offer(*collider, 0, [&] { return broadPhase.frameOf(*collider); });
    return true;
  }

 private:
  static Convex pieceOf(const Shape& outline, std::uint32_t index) {
    if (outline.type() == ShapeType::Polygon) return Convex{convexPartsOf(outline)[index]};
    if (const auto* map = outline.as<TileMap>()) {
      const auto [from, to] = tileSegment(*map, index);
      return {toVec2(from), toVec2(to)};
    }
    const auto* open = outline.as<Polyline>();
    const std::vector<Vec3>& points = open != nullptr ? open->points : outline.as<Chain>()->points;
    return {toVec2(points[index]), toVec2(points[(index + 1) % points.size()])};
  }

  HitSink& sink_;
  Test test_;
  float cutoff_;
  ColliderId lastSolid_{};
};

/// The `queries` part of a `ComposedAdapter`. Queries only read, so any number may run at once.
template <class BroadPhase>
struct Queries {
  BroadPhase broadPhase;

  void raycast(const SolverRay& ray, HitSink& sink) const {
    Search search(sink, ray.maxDistance, [&](const Placed& piece) { return hitByRay(piece, ray); });
    broadPhase.searchRay(ray, search);
  }

  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const {
    const Convex shape(cast.shape.geometry);
    const Placed moving{shape, toFrame(cast.pose)};
    Search search(sink, cast.maxDistance,
                  [&](const Placed& piece) { return hitByCast(piece, moving, cast); });
    if (!search.offerOnly(broadPhase, cast.only))
      broadPhase.searchSweep(boundsOf(moving), toVec2(cast.direction), search);
  }

  void overlap(const SolverOverlap& query, HitSink& sink) const {
    const Convex shape(query.shape.geometry);
    const Placed other{shape, toFrame(query.pose)};
    Search search(sink, 0, [&](const Placed& piece) { return hitByOverlap(piece, other, query); });
    if (!search.offerOnly(broadPhase, query.only))
      broadPhase.searchBox(grown(boundsOf(other), padded(query.margin)), search);
  }

  void pointQuery(Vec3 point, HitSink& sink) const {
    const Vec2 where = toVec2(point);
    Search search(sink, 0, [&](const Placed& piece) -> std::optional<SolverHit> {
      const bool solid = piece.size() > 2 || piece.shape.radius() > 0;
      if (!solid || !contains(piece.shape, piece.frame.toInner(where))) return std::nullopt;
      return SolverHit{.point = point};
    });
    broadPhase.searchBox(grown({where, where}, padded(0)), search);
  }
};

}  // namespace keel::planar
