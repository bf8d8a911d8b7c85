#include "queries.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "collector.hpp"
#include "convert.hpp"
#include "leaf.hpp"
#include "surfaces.hpp"

namespace keel::jolt {
namespace {

// Jolt leaves out what lies exactly at the end of a search, so each goes this much further.
constexpr float kOvershoot = 1e-3F;
float justPast(float distance) { return distance * (1 + 1e-5F) + kOvershoot; }

// The sink, and how much more it wants.
class Output {
 public:
  Output(HitSink& sink, float maxDistance) : sink_(sink), most_(maxDistance), wanted_(most_) {}

  bool done() const { return wanted_ < 0; }
  float wanted() const { return wanted_; }
  bool accepts(ColliderId collider) { return !done() && sink_.accepts(collider); }

  void add(SolverHit hit) {
    // A hit at the very end of a cast must not be lost to rounding.
    if (hit.distance <= most_ * (1 + 4e-7F)) hit.distance = std::min(hit.distance, most_);
    if (hit.distance <= wanted_) wanted_ = std::min(wanted_, sink_.add(hit));
  }

  // For a search whose fractions run over `length` from `start`.
  template <class Search>
  void limit(Search& search, float start, float length) const {
    const float fraction = (justPast(wanted_) - start) / length;
    if (done() || fraction <= 0) {
      search.ForceEarlyOut();
    } else if (fraction < search.GetEarlyOutFraction()) {
      search.UpdateEarlyOutFraction(fraction);
    }
  }

 private:
  HitSink& sink_;
  float most_, wanted_;
};

// The part of a cast that one body needs. Jolt 5.5 measures in fractions of a vector and squares
// it, so it misses or blurs what is small beside the cast.
struct Stretch {
  float start, length;
};

std::optional<Stretch> stretchThrough(JPH::AABox bounds, JPH::Vec3Arg origin,
                                      JPH::Vec3Arg direction, float maxDistance) {
  bounds.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));
  float entry{};
  float exit{};
  JPH::RayAABox(origin, JPH::RayInvDirection(direction), bounds.mMin, bounds.mMax, entry, exit);
  if (entry > exit || exit < 0 || entry > justPast(maxDistance)) return std::nullopt;

  // Whole metres and a power of two add no rounding, so that equal distances stay equal.
  constexpr float kFar = 16;
  const float size = bounds.GetSize().ReduceMax();
  const float start = entry > kFar * size ? std::floor(entry * (1 - 1e-5F) - size) : 0;
  const float needed = justPast(std::min(exit, maxDistance)) - start;
  constexpr std::uint32_t kMantissa = (1U << 23) - 1;
  return Stretch{
      start, std::bit_cast<float>((std::bit_cast<std::uint32_t>(needed) + kMantissa) & ~kMantissa)};
}

// The length of a cast in the broad phase. Nothing is further away than this.
float broadLength(float maxDistance) { return justPast(std::min(maxDistance, 1e12F)); }

// Calls `visit` with each accepted collider of the body that may be in `box`, which like the leaves
// is relative to `base`.
template <class Visit>
void forEachLeaf(const Bodies& bodies, const JPH::Body& body, JPH::Vec3Arg base,
                 const JPH::AABox& box, Output& output, const Visit& visit) {
  if (const ColliderId only = Bodies::onlyCollider(body)) {
    JPH::SubShapeID whole;
    if (output.accepts(only)) visit(leafAt(body, only, base, whole));
    return;
  }
  if (uncentered(*body.GetShape()).GetType() == JPH::EShapeType::Empty) return;

  auto leaves = collect<JPH::TransformedShapeCollector>([&](const auto& placed, auto& search) {
    const ColliderId collider = bodies.colliderAt(body, placed.mSubShapeIDCreator.GetID());
    if (output.accepts(collider)) visit(toLeaf(collider, placed));
    if (output.done()) search.ForceEarlyOut();
  });
  body.GetShape()->CollectTransformedShapes(box, body.GetCenterOfMassPosition() - base,
                                            body.GetRotation(), JPH::Vec3::sOne(), {}, leaves, {});
}

template <class Visit>
void forEachLeafNear(Space& space, const Bodies& bodies, JPH::Vec3Arg base, const JPH::AABox& box,
                     Output& output, const Visit& visit) {
  JPH::AABox inWorld = box;
  inWorld.Translate(base);
  auto found = collect<JPH::CollideShapeBodyCollector>([&](JPH::BodyID id, auto& search) {
    // A tree's boxes only widen between steps.
    const JPH::Body& body = space.body(id.GetIndex());
    if (!body.GetWorldSpaceBounds().Overlaps(inWorld)) return;
    forEachLeaf(bodies, body, base, box, output, visit);
    if (output.done()) search.ForceEarlyOut();
  });
  space.broadPhase().CollideAABox(inWorld, found);
}

// A query's shape, relative to the position of its origin.
struct Probe {
  Probe(const JPH::Shape& sharp, Quat rotation)
      : shape(static_cast<const JPH::ConvexShape&>(sharp)),
        place(JPH::Mat44::sRotation(toJolt(rotation)).PreTranslated(sharp.GetCenterOfMass())),
        bounds(sharp.GetWorldSpaceBounds(place, JPH::Vec3::sOne())) {}

  const JPH::ConvexShape& shape;
  JPH::Mat44 place;
  JPH::AABox bounds;
};

// The gap from the probe to a solid, if it is at most `margin`. This skips the costly search for
// how deep they are. It is that of their cores, so only its direction holds for round shapes.
std::optional<JPH::Vec3> gapTo(const Probe& probe, const JPH::Shape& solid, JPH::Mat44Arg place,
                               float margin) {
  constexpr auto kCore = JPH::ConvexShape::ESupportMode::ExcludeConvexRadius;
  JPH::ConvexShape::SupportBuffer bufferA;
  JPH::ConvexShape::SupportBuffer bufferB;
  const auto& other = static_cast<const JPH::ConvexShape&>(solid);
  const auto& a = *probe.shape.GetSupportFunction(kCore, bufferA, JPH::Vec3::sOne());
  const auto& b = *other.GetSupportFunction(kCore, bufferB, JPH::Vec3::sOne());
  const JPH::Mat44 bToA = probe.place.InversedRotationTranslation() * place;

  const float reach = a.GetConvexRadius() + b.GetConvexRadius() + margin;
  JPH::Vec3 axis = bToA.GetTranslation().NormalizedOr(JPH::Vec3::sAxisX());
  JPH::Vec3 onA;
  JPH::Vec3 onB;
  const float squared = JPH::GJKClosestPoint().GetClosestPoints(
      a, JPH::TransformedConvexObject(bToA, b), JPH::cDefaultCollisionTolerance, reach * reach,
      axis, onA, onB);
  if (squared > reach * reach) return std::nullopt;
  return squared > 0 ? probe.place.Multiply3x3(axis) : JPH::Vec3::sZero();
}

// Where two shapes with no rounding meet, Jolt 5.5 gives its search's last direction but one, which
// can be far from the normal. The gap just before they meet has the true one.
void mendAxis(const Probe& probe, const JPH::Shape& solid, JPH::Mat44Arg place,
              JPH::Vec3Arg travelled, JPH::Vec3Arg direction, JPH::Vec3& axis) {
  constexpr float kBackOff = 0.005F;
  const auto isRound = [](const JPH::Shape& shape) {
    return shape.GetSubType() == JPH::EShapeSubType::Sphere ||
           shape.GetSubType() == JPH::EShapeSubType::Capsule;
  };
  if (isRound(probe.shape) || isRound(solid)) return;
  const auto gap =
      gapTo(probe, solid, place.PostTranslated(direction * kBackOff - travelled), 2 * kBackOff);
  if (gap && *gap != JPH::Vec3::sZero()) axis = *gap;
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
          .triangle = authoredTriangle(*leaf.shape, result.mSubShapeID2)};
}

// For a shape that starts across a triangle and moves the way that it faces. One that is mostly
// behind the triangle does not hit it. For one in front, Jolt 5.5 may give the normal of the back.
bool leavesFront(const Probe& probe, const JPH::ShapeCastResult& result, SolverHit& hit) {
  const JPH::Vec3 toCenter = probe.place.GetTranslation() - result.mContactPointOn2;
  if (dot(hit.normal, hit.surfaceNormal) < 0) hit.normal = hit.surfaceNormal;
  return toCenter.Dot(toJolt(hit.surfaceNormal)) >= 0;
}

// A ray, in the forms that each body needs.
struct Line {
  explicit Line(const SolverRay& ray)
      : origin(toJolt(ray.origin)), direction(toJolt(ray.direction)) {}

  JPH::Vec3 origin, direction;
};

// Most rays miss a box, or meet one of its faces well inside the edges. Returns false for the rest.
bool raycastPlainBox(const JPH::Body& body, const Line& line, Output& output) {
  const JPH::Mat44 rotation = JPH::Mat44::sRotation(body.GetRotation());
  const JPH::Mat44 back = rotation.Transposed3x3();
  const JPH::Vec3 origin = back.Multiply3x3(line.origin - body.GetCenterOfMassPosition());
  const JPH::Vec3 direction = back.Multiply3x3(line.direction);
  const JPH::Vec3 half = static_cast<const JPH::BoxShape*>(body.GetShape())->GetHalfExtent();
  const JPH::Vec3 margin = JPH::Vec3::sReplicate(kOvershoot + 1e-6F * origin.Abs().ReduceMax());

  // Mirrored so that the ray goes up each axis.
  const JPH::Vec3 sign = direction.GetSign();
  const JPH::Vec3 from = origin * sign;
  const JPH::Vec3 speed = JPH::Vec3::sMax(direction.Abs(), JPH::Vec3::sReplicate(1e-20F));
  const JPH::Vec3 entries = (-half - from) / speed;
  const JPH::Vec3 exits = (half - from) / speed;
  const JPH::Vec3 slack = margin / speed;
  if (std::max((entries - slack).ReduceMax(), 0.0F) > (exits + slack).ReduceMin()) return true;

  const float entry = entries.ReduceMax();
  const JPH::Vec3 atEntry = JPH::Vec3::sReplicate(entry);
  const JPH::UVec4 nearFaces = JPH::Vec3::sGreater(entries + slack, atEntry);
  const int faces = nearFaces.GetTrues() & 0b111;
  if (entry <= kOvershoot || entry >= (exits - slack).ReduceMin() ||
      !std::has_single_bit(static_cast<unsigned>(faces)))
    return false;

  const Vec3 normal = toKeel(
      rotation.Multiply3x3(JPH::Vec3::sAnd(-sign, JPH::Vec3(nearFaces.ReinterpretAsFloat()))));
  const ColliderId collider = Bodies::onlyCollider(body);
  if (entry <= justPast(output.wanted()) && output.accepts(collider))
    output.add({collider, toKeel(line.origin + line.direction * entry), normal, normal, entry});
  return true;
}

void raycastBody(const Bodies& bodies, const JPH::Body& body, const SolverRay& ray,
                 Output& output) {
  const ColliderId only = Bodies::onlyCollider(body);
  if (only && !output.accepts(only)) return;
  const JPH::Vec3 direction = toJolt(ray.direction);
  const auto stretch =
      stretchThrough(body.GetWorldSpaceBounds(), toJolt(ray.origin), direction, ray.maxDistance);
  if (!stretch) return;

  const JPH::Vec3 base = toJolt(ray.origin) + direction * stretch->start;
  auto hits = collect<JPH::CastRayCollector>([&](const JPH::RayCastResult& result, auto& search) {
    JPH::SubShapeID piece = result.mSubShapeID2;
    const ColliderId collider = bodies.colliderAt(body, piece);
    if (!only && !output.accepts(collider)) return;

    const Leaf leaf = leafAt(body, collider, base, piece);
    const float along = std::max(0.0F, result.mFraction) * stretch->length;
    const JPH::Vec3 point = direction * along;
    const bool inside = leaf.solid() && along == 0;
    const Vec3 normal =
        inside ? -ray.direction : toKeel(faceNormal(leaf, piece, point, -direction, direction));
    output.add({.collider = collider,
                .point = toKeel(base + point),
                .normal = normal,
                .surfaceNormal = normal,
                .distance = stretch->start + along,
                .triangle = authoredTriangle(*leaf.shape, piece)});
    output.limit(search, stretch->start, stretch->length);
  });
  output.limit(hits, stretch->start, stretch->length);
  if (hits.ShouldEarlyOut()) return;

  const JPH::Mat44 rotation = JPH::Mat44::sRotation(body.GetRotation());
  const JPH::RayCast local(rotation.Multiply3x3Transposed(base - body.GetCenterOfMassPosition()),
                           rotation.Multiply3x3Transposed(direction) * stretch->length);
  body.GetShape()->CastRay(local, JPH::RayCastSettings(), {}, hits);
}

void castAtBody(const Bodies& bodies, const JPH::Body& body, const SolverShapeCast& cast,
                const Probe& probe, Output& output) {
  const JPH::Vec3 origin = toJolt(cast.pose.position);
  const JPH::Vec3 direction = toJolt(cast.direction);
  const JPH::AABox& bounds = body.GetWorldSpaceBounds();
  const auto stretch =
      stretchThrough({bounds.mMin - probe.bounds.mMax, bounds.mMax - probe.bounds.mMin}, origin,
                     direction, cast.maxDistance);
  if (!stretch) return;

  // Jolt 5.5 counts a shape that is on its way out as hitting from behind.
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  if (!cast.skipReceding) settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);

  const JPH::Vec3 base = origin + direction * stretch->start;
  const JPH::ShapeCast sweep(&probe.shape, JPH::Vec3::sOne(), probe.place,
                             direction * stretch->length, probe.bounds);
  JPH::AABox swept = probe.bounds;
  swept.Translate(sweep.mDirection);
  swept.Encapsulate(probe.bounds);
  swept.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));

  forEachLeaf(bodies, body, base, swept, output, [&](const Leaf& leaf) {
    const SharpShape sharp(*leaf.shape);
    auto hits = collect<JPH::CastShapeCollector>([&](JPH::ShapeCastResult result, auto& search) {
      const bool startsInside = result.mFraction <= 0;
      if (result.mIsBackFaceHit && !startsInside) return;
      if (leaf.solid() && !startsInside) {
        mendAxis(probe, *sharp.get(), leaf.place, sweep.mDirection * result.mFraction, direction,
                 result.mPenetrationAxis);
      }
      SolverHit hit = toHit(leaf, base, result, direction);
      hit.distance = stretch->start + result.mFraction * stretch->length;
      if (!startsInside) hit.depth = 0;
      if (result.mIsBackFaceHit && !leaf.solid() && !leavesFront(probe, result, hit)) return;
      output.add(hit);
      output.limit(search, stretch->start, stretch->length);
    });
    output.limit(hits, stretch->start, stretch->length);
    if (hits.ShouldEarlyOut()) return;
    JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(sweep, settings, sharp.get(), leaf.scale,
                                                        {}, leaf.place, {}, {}, hits);
  });
}

void overlapLeaf(const Leaf& leaf, const SolverOverlap& overlap, const Probe& probe,
                 Output& output) {
  const SharpShape sharp(*leaf.shape);
  if (!overlap.detailed && leaf.solid()) {
    if (gapTo(probe, *sharp.get(), leaf.place, overlap.margin)) output.add({leaf.collider});
    return;
  }

  JPH::CollideShapeSettings settings;
  settings.mMaxSeparationDistance = overlap.margin;
  if (!overlap.detailed) settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
  auto hits = collect<JPH::CollideShapeCollector>([&](const auto& result, auto& search) {
    output.add(overlap.detailed ? toHit(leaf, toJolt(overlap.pose.position), result, std::nullopt)
                                : SolverHit{leaf.collider});
    if (!overlap.detailed || output.done()) search.ForceEarlyOut();
  });
  JPH::CollisionDispatch::sCollideShapeVsShape(&probe.shape, sharp.get(), JPH::Vec3::sOne(),
                                               leaf.scale, probe.place, leaf.place, {}, {},
                                               settings, hits);
}

}  // namespace

void raycast(Space& space, const Bodies& bodies, const SolverRay& ray, HitSink& sink) {
  Output output(sink, ray.maxDistance);
  const float length = broadLength(ray.maxDistance);
  const Line line(ray);
  auto found = collect<JPH::RayCastBodyCollector>([&](const auto& result, auto& search) {
    const JPH::Body& body = space.body(result.mBodyID.GetIndex());
    if (body.GetShape()->GetSubType() != JPH::EShapeSubType::Box ||
        !raycastPlainBox(body, line, output))
      raycastBody(bodies, body, ray, output);
    output.limit(search, 0, length);
  });
  space.broadPhase().CastRay({toJolt(ray.origin), toJolt(ray.direction) * length}, found);
}

void shapeCast(Space& space, const Bodies& bodies, const SolverShapeCast& cast, HitSink& sink) {
  const SharpShape sharp(cast.shape.geometry);
  if (sharp.get() == nullptr) return;
  const Probe probe(*sharp.get(), cast.pose.rotation);
  Output output(sink, cast.maxDistance);
  if (cast.only) {
    castAtBody(bodies, bodies.bodyOf(cast.only), cast, probe, output);
    return;
  }

  const float length = broadLength(cast.maxDistance);
  auto found = collect<JPH::CastShapeBodyCollector>([&](const auto& result, auto& search) {
    castAtBody(bodies, space.body(result.mBodyID.GetIndex()), cast, probe, output);
    output.limit(search, 0, length);
  });
  JPH::AABox box = probe.bounds;
  box.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));
  box.Translate(toJolt(cast.pose.position));
  space.broadPhase().CastAABox({box, toJolt(cast.direction) * length}, found);
}

void overlap(Space& space, const Bodies& bodies, const SolverOverlap& overlap, HitSink& sink) {
  const SharpShape sharp(overlap.shape.geometry);
  if (sharp.get() == nullptr) return;
  const Probe probe(*sharp.get(), overlap.pose.rotation);
  const JPH::Vec3 base = toJolt(overlap.pose.position);
  JPH::AABox box = probe.bounds;
  box.ExpandBy(JPH::Vec3::sReplicate(overlap.margin + kOvershoot));

  Output output(sink, 0);
  const auto visit = [&](const Leaf& leaf) { overlapLeaf(leaf, overlap, probe, output); };
  if (overlap.only) {
    forEachLeaf(bodies, bodies.bodyOf(overlap.only), base, box, output, visit);
  } else {
    forEachLeafNear(space, bodies, base, box, output, visit);
  }
}

// Jolt 5.5 would take a closed mesh for a solid.
void pointQuery(Space& space, const Bodies& bodies, Vec3 point, HitSink& sink) {
  Output output(sink, 0);
  const JPH::AABox box(JPH::Vec3::sZero(), kOvershoot);
  forEachLeafNear(space, bodies, toJolt(point), box, output, [&](const Leaf& leaf) {
    if (!leaf.solid()) return;
    auto hits = collect<JPH::CollidePointCollector>(
        [&](const auto& /*result*/, auto& /*search*/) { output.add({leaf.collider}); });
    leaf.shape->CollidePoint(leaf.place.InversedRotationTranslation().GetTranslation(), {}, hits);
  });
}

}  // namespace keel::jolt
