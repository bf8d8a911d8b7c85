#include "jolt/queries/queries.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "jolt/bodies/meshes.hpp"
#include "jolt/bodies/tiny_triangles.hpp"
#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/queries/hit_output.hpp"
#include "jolt/queries/large_pieces.hpp"
#include "jolt/queries/leaf.hpp"
#include "jolt/queries/query_shape.hpp"

namespace keel::jolt {
namespace {

// Calls `visit` with each accepted collider of the body that may be in `box`, which like the leaves
// is relative to `base`.
template <class Visit>
void forEachLeaf(const Bodies& bodies, const JPH::Body& body, JPH::Vec3Arg base,
                 const JPH::AABox& box, HitOutput& output, const Visit& visit) {
  if (const ColliderId only = Bodies::onlyCollider(body);
      only && undecorated(*body.GetShape()).GetType() != JPH::EShapeType::Compound) {
    JPH::SubShapeID whole;
    if (output.accepts(only)) visit(leafAt(body, only, base, whole));
    return;
  }
  if (uncentered(*body.GetShape()).GetType() == JPH::EShapeType::Empty) return;

  auto leaves = collect<JPH::TransformedShapeCollector>([&](const auto& placed, auto& search) {
    const JPH::SubShapeID piece = placed.mSubShapeIDCreator.GetID();
    if (const ColliderId collider = bodies.colliderAt(body, piece); output.accepts(collider)) {
      Leaf leaf = toLeaf(collider, placed);
      if (leaf.solid()) leaf.part = pieceNumberIn(*body.GetShape(), piece);
      visit(leaf);
    }
    if (output.done()) search.ForceEarlyOut();
  });
  body.GetShape()->CollectTransformedShapes(box, body.GetCenterOfMassPosition() - base,
                                            body.GetRotation(), JPH::Vec3::sOne(), {}, leaves, {});
}

template <class Visit>
void forEachLeafNear(Space& space, const Bodies& bodies, JPH::Vec3Arg base, const JPH::AABox& box,
                     HitOutput& output, const Visit& visit) {
  JPH::AABox inWorld = box;
  inWorld.Translate(base);
  auto found = collect<JPH::CollideShapeBodyCollector>([&](JPH::BodyID id, auto& search) {
    // A tree's boxes only widen between steps, so the body's own bounds are tested too.
    const JPH::Body& body = space.body(id.GetIndex());
    if (!body.GetWorldSpaceBounds().Overlaps(inWorld)) return;
    forEachLeaf(bodies, body, base, box, output, visit);
    if (output.done()) search.ForceEarlyOut();
  });
  space.broadPhase().CollideAABox(inWorld, found);
}

// `direction` is the way that the query goes, if it goes anywhere.
SolverHit toHit(const Leaf& leaf, JPH::Vec3Arg base, const JPH::CollideShapeResult& result,
                std::optional<JPH::Vec3> direction) {
  const JPH::Vec3 inward =
      result.mPenetrationAxis.NormalizedOr(direction.value_or(-JPH::Vec3::sAxisY()));
  const JPH::Vec3 point = result.mContactPointOn2;
  return {.collider = leaf.collider,
          .point = toKeel(base + point),
          .normal = toKeel(-inward),
          .surfaceNormal = toKeel(
              faceNormal(leaf, result.mSubShapeID2, point, -inward, direction.value_or(inward))),
          .depth = result.mPenetrationDepth,
          .triangle = leaf.part + authoredTriangle(*leaf.shape, result.mSubShapeID2)};
}

// Judges a shape that starts across a triangle and moves the way that the triangle faces. A shape
// that is mostly behind the triangle does not hit it. For a shape in front, Jolt 5.5 may give the
// normal of the back, which is corrected here.
bool leavesFront(const QueryShape& query, const JPH::ShapeCastResult& result, SolverHit& hit) {
  const JPH::Vec3 toCenter = query.place.GetTranslation() - result.mContactPointOn2;
  if (dot(hit.normal, hit.surfaceNormal) < 0) hit.normal = hit.surfaceNormal;
  return toCenter.Dot(toJolt(hit.surfaceNormal)) >= 0;
}

void castAtBody(const Bodies& bodies, const JPH::Body& body, const SolverShapeCast& cast,
                const QueryShape& query, HitOutput& output) {
  const JPH::Vec3 origin = toJolt(cast.pose.position);
  const JPH::Vec3 direction = toJolt(cast.direction);
  const JPH::AABox& bounds = body.GetWorldSpaceBounds();
  const auto interval =
      intervalThrough({bounds.mMin - query.bounds.mMax, bounds.mMax - query.bounds.mMin}, origin,
                      direction, cast.maxDistance);
  if (!interval) return;

  // Jolt 5.5 counts a shape that is on its way out as hitting from behind.
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  if (!cast.skipReceding) settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);

  // Jolt 5.5's sweep of a ball misses a triangle's edge if the product of their lengths is small,
  // so no sweep is shorter than 1 m.
  const float length = std::max(interval->length, 1.0F);
  const JPH::Vec3 base = origin + direction * interval->start;
  const JPH::ShapeCast sweep(&query.shape, JPH::Vec3::sOne(), query.place, direction * length,
                             query.bounds);
  JPH::AABox swept = query.bounds;
  swept.Translate(direction * interval->length);
  swept.Encapsulate(query.bounds);
  swept.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));

  forEachLeaf(bodies, body, base, swept, output, [&](const Leaf& leaf) {
    const UnroundedShape unrounded(*leaf.shape);
    auto hits = collect<JPH::CastShapeCollector>([&](JPH::ShapeCastResult result, auto& search) {
      if (result.mIsBackFaceHit && result.mFraction > 0) return;
      if (!correctHit(query, sweep.mDirection, leaf, *unrounded.get(), result)) return;
      SolverHit hit = toHit(leaf, base, result, direction);
      hit.distance = interval->start + result.mFraction * length;
      if (result.mFraction > 0) hit.depth = 0;
      if (result.mIsBackFaceHit && !leaf.solid() && !leavesFront(query, result, hit)) return;
      output.add(hit);
      output.limit(search, interval->start, length);
    });
    output.limit(hits, interval->start, length);
    if (hits.ShouldEarlyOut()) return;
    JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(sweep, settings, unrounded.get(),
                                                        leaf.scale, {}, leaf.place, {}, {}, hits);
  });
}

void overlapLeaf(const Leaf& leaf, const SolverOverlap& overlap, const QueryShape& query,
                 HitOutput& output) {
  const UnroundedShape unrounded(*leaf.shape);
  if (!overlap.detailed && leaf.solid()) {
    if (isNear(query, *unrounded.get(), leaf.place, overlap.margin)) output.add({leaf.collider});
    return;
  }

  const auto collide = [&](float margin, auto take) {
    JPH::CollideShapeSettings settings;
    settings.mMaxSeparationDistance = margin;
    if (!overlap.detailed) settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    auto hits = collect<JPH::CollideShapeCollector>([&](const auto& result, auto& search) {
      take(result);
      if (!overlap.detailed || output.done()) search.ForceEarlyOut();
    });
    [[maybe_unused]] const TinyTriangleTest test(query.shape, *leaf.shape, leaf.scale);
    JPH::CollisionDispatch::sCollideShapeVsShape(&query.shape, unrounded.get(), JPH::Vec3::sOne(),
                                                 leaf.scale, query.place, leaf.place, {}, {},
                                                 settings, hits);
  };
  const JPH::Vec3 base = toJolt(overlap.pose.position);
  if (!leaf.solid() || areSmall(query, *unrounded.get())) {
    return collide(overlap.margin, [&](JPH::CollideShapeResult hit) {
      if (!overlap.detailed) return output.add({leaf.collider});
      if (!leaf.solid()) correctOnLargeTriangle(query, leaf, hit);
      output.add(toHit(leaf, base, hit, std::nullopt));
    });
  }

  const auto guess = [&collide] {
    JPH::Vec3 axis = JPH::Vec3::sZero();
    collide(0, [&axis](const auto& hit) { axis = hit.mPenetrationAxis; });
    return axis;
  };
  if (const auto hit =
          contactWithSolid(query, *unrounded.get(), leaf.place, overlap.margin, std::cref(guess)))
    output.add(toHit(leaf, base, *hit, std::nullopt));
}

}  // namespace

void Queries::shapeCast(const SolverShapeCast& cast, HitSink& sink) const {
  const UnroundedShape unrounded(cast.shape.geometry);
  if (unrounded.get() == nullptr) return;
  const QueryShape query(*unrounded.get(), cast.pose.rotation);
  HitOutput output(sink, cast.maxDistance);
  if (cast.only) {
    castAtBody(bodies, bodies.bodyOf(cast.only), cast, query, output);
    return;
  }

  const float length = broadPhaseLength(cast.maxDistance);
  auto found = collect<JPH::CastShapeBodyCollector>([&](const auto& result, auto& search) {
    castAtBody(bodies, space.body(result.mBodyID.GetIndex()), cast, query, output);
    output.limit(search, 0, length);
  });
  JPH::AABox box = query.bounds;
  box.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));
  box.Translate(toJolt(cast.pose.position));
  space.broadPhase().CastAABox({box, toJolt(cast.direction) * length}, found);
}

void Queries::overlap(const SolverOverlap& overlap, HitSink& sink) const {
  const UnroundedShape unrounded(overlap.shape.geometry);
  if (unrounded.get() == nullptr) return;
  const QueryShape query(*unrounded.get(), overlap.pose.rotation);
  const JPH::Vec3 base = toJolt(overlap.pose.position);
  JPH::AABox box = query.bounds;
  box.ExpandBy(JPH::Vec3::sReplicate(overlap.margin + kOvershoot));

  HitOutput output(sink, 0);
  const auto visit = [&](const Leaf& leaf) { overlapLeaf(leaf, overlap, query, output); };
  if (overlap.only) {
    forEachLeaf(bodies, bodies.bodyOf(overlap.only), base, box, output, visit);
  } else {
    forEachLeafNear(space, bodies, base, box, output, visit);
  }
}

// Jolt 5.5 would take a closed mesh for a solid.
void Queries::pointQuery(Vec3 point, HitSink& sink) const {
  HitOutput output(sink, 0);
  const JPH::AABox box(JPH::Vec3::sZero(), kOvershoot);
  forEachLeafNear(space, bodies, toJolt(point), box, output, [&](const Leaf& leaf) {
    if (!leaf.solid()) return;
    auto hits = collect<JPH::CollidePointCollector>(
        [&](const auto& /*result*/, auto& /*search*/) { output.add({leaf.collider}); });
    leaf.shape->CollidePoint(leaf.place.InversedRotationTranslation().GetTranslation(), {}, hits);
  });
}

}  // namespace keel::jolt
