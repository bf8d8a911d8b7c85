// The ray query of queries.hpp.
#include <algorithm>
#include <bit>

#include "collector.hpp"
#include "convert.hpp"
#include "leaf.hpp"
#include "queries.hpp"
#include "query_output.hpp"
#include "surfaces.hpp"

namespace keel::jolt {
namespace {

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

}  // namespace keel::jolt
