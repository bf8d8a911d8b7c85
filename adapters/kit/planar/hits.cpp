// Each query is taken into the piece's frame, where a hit is as precise however far off it began.
#include "kit/planar/hits.hpp"

namespace keel::planar {
namespace {

/// Describes the hit of `other`, which is in the piece's frame and touches or faces the piece along
/// `normal`.
SolverHit describe(const Placed& piece, const Placed& other, Vec2 normal, Vec2 preferredFace) {
  const Vec2 point = facingPoint(piece.shape, other, normal);
  const Vec2 face = faceNormal(piece.shape, point, normal, preferredFace);
  return {.point = toVec3(piece.frame.toOuter(point)),
          .normal = toVec3(piece.frame.rotate(normal)),
          .surfaceNormal = toVec3(piece.frame.rotate(face))};
}

}  // namespace

std::optional<SolverHit> hitByRay(const Placed& piece, const SolverRay& ray) {
  const Vec2 origin = piece.frame.toInner(toVec2(ray.origin));
  if (contains(piece.shape, origin)) {
    return SolverHit{
        .point = ray.origin, .normal = -ray.direction, .surfaceNormal = -ray.direction};
  }
  const Vec2 direction = normalized(piece.frame.unrotate(toVec2(ray.direction)));
  const std::optional<Approach> entry = castRay(piece.shape, origin, direction);
  if (!entry) return std::nullopt;
  const Vec3 normal = toVec3(piece.frame.rotate(entry->normal));
  return SolverHit{.point = toVec3(piece.frame.toOuter(origin + direction * entry->distance)),
                   .normal = normal,
                   .surfaceNormal = normal,
                   .distance = static_cast<float>(entry->distance)};
}

std::optional<SolverHit> hitByCast(const Placed& piece, const Placed& moving,
                                   const SolverShapeCast& cast) {
  Placed inner{moving.shape, piece.frame.toInner(moving.frame)};
  const Vec2 direction = normalized(piece.frame.unrotate(toVec2(cast.direction)));

  const Approach start = separation(piece.shape, inner);
  if (start.distance <= 0) {
    if (cast.skipReceding && dot(start.normal, direction) >= 0) return std::nullopt;
    SolverHit hit = describe(piece, inner, start.normal, -direction);
    hit.depth = static_cast<float>(0 - start.distance);
    return hit;
  }

  const std::optional<Approach> entry = castShape(piece.shape, inner, direction);
  if (!entry) return std::nullopt;
  inner.frame.origin = inner.frame.origin + direction * entry->distance;
  SolverHit hit = describe(piece, inner, entry->normal, -direction);
  hit.distance = static_cast<float>(entry->distance);
  return hit;
}

std::optional<SolverHit> hitByOverlap(const Placed& piece, const Placed& other,
                                      const SolverOverlap& query) {
  const Placed inner{other.shape, piece.frame.toInner(other.frame)};
  const Approach gap = separation(piece.shape, inner);
  if (gap.distance > query.margin) return std::nullopt;
  if (!query.detailed) return SolverHit{};
  SolverHit hit = describe(piece, inner, gap.normal, gap.normal);
  hit.depth = static_cast<float>(0 - gap.distance);
  return hit;
}

}  // namespace keel::planar
