// `Queries::raycast`, with a fast path for a body that is one box.
#include <algorithm>
#include <bit>
#include <optional>

#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/internals/mesh_tree.hpp"
#include "jolt/queries/hit_output.hpp"
#include "jolt/queries/leaf.hpp"
#include "jolt/queries/queries.hpp"

namespace keel::jolt {
namespace {

// A ray's origin and direction as Jolt's vectors.
struct Line {
  explicit Line(const SolverRay& ray)
      : origin(toJolt(ray.origin)), direction(toJolt(ray.direction)) {}

  JPH::Vec3 origin, direction;
};

// Answers a ray that misses a box, or meets one of its faces well inside the edges, as most do.
// Returns false for any other ray.
bool raycastPlainBox(const JPH::Body& body, const Line& line, HitOutput& output) {
  const JPH::Mat44 rotation = JPH::Mat44::sRotation(body.GetRotation());
  const JPH::Mat44 back = rotation.Transposed3x3();
  const JPH::Vec3 origin = back.Multiply3x3(line.origin - body.GetCenterOfMassPosition());
  const JPH::Vec3 direction = back.Multiply3x3(line.direction);
  const JPH::Vec3 half = static_cast<const JPH::BoxShape*>(body.GetShape())->GetHalfExtent();
  const JPH::Vec3 margin = JPH::Vec3::sReplicate(kOvershoot + 1e-6F * origin.Abs().ReduceMax());

  // The box's frame is mirrored so that the ray goes up each axis.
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

// Returns the maker of the ids of the pieces within the leaf that `piece` names.
JPH::SubShapeIDCreator idsWithin(const JPH::Shape* shape, JPH::SubShapeID piece) {
  JPH::SubShapeIDCreator ids;
  for (;;) {
    if (shape->GetType() == JPH::EShapeType::Decorated) {
      shape = static_cast<const JPH::DecoratedShape*>(shape)->GetInnerShape();
    } else if (shape->GetType() == JPH::EShapeType::Compound) {
      const auto* compound = static_cast<const JPH::CompoundShape*>(shape);
      const JPH::uint32 child = compound->GetSubShapeIndexFromID(JPH::SubShapeID(piece), piece);
      ids = compound->GetSubShapeIDFromIndex(static_cast<int>(child), ids);
      shape = compound->GetSubShape(child).mShape;
    } else {
      return ids;
    }
  }
}

// Casts the ray against one body. As a shape filter, this class takes each solid that is small
// beside its distance out of Jolt's search, and casts again from nearer to that solid. It takes
// each mesh out too.
class BodyRay final : public JPH::ShapeFilter {
 public:
  BodyRay(const Bodies& bodies, const JPH::Body& body, const SolverRay& ray, HitOutput& output)
      : bodies_(bodies), body_(body), ray_(ray), line_(ray), output_(output) {}

  void cast() {
    if (only_ && !output_.accepts(only_)) return;
    const std::optional<CastInterval> interval = intervalTo(body_.GetWorldSpaceBounds());
    if (!interval) return;
    whole_ = *interval;

    auto hits = collect<JPH::CastRayCollector>([&](const JPH::RayCastResult& result, auto& search) {
      report(result.mSubShapeID2, *interval, result.mFraction);
      output_.limit(search, interval->start, interval->length);
    });
    output_.limit(hits, interval->start, interval->length);
    if (hits.ShouldEarlyOut()) return;
    body_.GetShape()->CastRay(seenFrom(body_.GetCenterOfMassTransform(), *interval),
                              JPH::RayCastSettings(), {}, hits, *this);
  }

 private:
  using JPH::ShapeFilter::ShouldCollide;

  bool ShouldCollide(const JPH::Shape* shape, const JPH::SubShapeID& piece) const override {
    if (shape->GetSubType() == JPH::EShapeSubType::Mesh) return castAtMesh(piece), false;
    if (only_ || shape->GetType() != JPH::EShapeType::Convex) return true;
    JPH::SubShapeID rest = piece;
    const JPH::Mat44 place = leafAt(body_, {}, JPH::Vec3::sZero(), rest).place;
    const std::optional<CastInterval> interval =
        intervalTo(shape->GetWorldSpaceBounds(place, JPH::Vec3::sOne()));
    if (!interval || interval->start <= whole_.start) return interval.has_value();

    JPH::RayCastResult result;
    if (shape->CastRay(seenFrom(place, *interval), {}, result))
      report(piece, *interval, result.mFraction);
    return false;
  }

  void castAtMesh(JPH::SubShapeID piece) const {
    JPH::SubShapeID rest = piece;
    const Leaf leaf = leafAt(body_, {}, JPH::Vec3::sZero(), rest);
    auto hits = collect<JPH::CastRayCollector>([&](const JPH::RayCastResult& result, auto& search) {
      report(result.mSubShapeID2, whole_, result.mFraction);
      output_.limit(search, whole_.start, whole_.length);
    });
    output_.limit(hits, whole_.start, whole_.length);
    const JPH::RayCast ray = seenFrom(leaf.place, whole_);
    castRayAt(static_cast<const JPH::MeshShape&>(*leaf.shape),
              {ray.mOrigin / leaf.scale, ray.mDirection / leaf.scale},
              idsWithin(body_.GetShape(), piece), hits);
  }

  std::optional<CastInterval> intervalTo(const JPH::AABox& bounds) const {
    return intervalThrough(bounds, line_.origin, line_.direction, ray_.maxDistance);
  }

  JPH::Vec3 baseOf(CastInterval interval) const {
    return line_.origin + line_.direction * interval.start;
  }

  JPH::RayCast seenFrom(JPH::Mat44Arg place, CastInterval interval) const {
    return {place.Multiply3x3Transposed(baseOf(interval) - place.GetTranslation()),
            place.Multiply3x3Transposed(line_.direction) * interval.length};
  }

  void report(JPH::SubShapeID piece, CastInterval interval, float fraction) const {
    const ColliderId collider = bodies_.colliderAt(body_, piece);
    if (!only_ && !output_.accepts(collider)) return;

    const JPH::Vec3 direction = line_.direction;
    const std::uint32_t number = pieceNumberIn(*body_.GetShape(), piece);
    const Leaf leaf = leafAt(body_, collider, baseOf(interval), piece);
    const float along = std::max(0.0F, fraction) * interval.length;
    const JPH::Vec3 point = direction * along;
    const bool inside = leaf.solid() && along == 0;
    const Vec3 normal =
        inside ? -ray_.direction : toKeel(faceNormal(leaf, piece, point, -direction, direction));
    output_.add({.collider = collider,
                 .point = toKeel(baseOf(interval) + point),
                 .normal = normal,
                 .surfaceNormal = normal,
                 .distance = interval.start + along,
                 .triangle = number});
  }

  const Bodies& bodies_;
  const JPH::Body& body_;
  const SolverRay& ray_;
  Line line_;
  HitOutput& output_;
  ColliderId only_{Bodies::onlyCollider(body_)};
  CastInterval whole_{};  // the body's own interval
};

}  // namespace

void Queries::raycast(const SolverRay& ray, HitSink& sink) const {
  HitOutput output(sink, ray.maxDistance);
  const float length = broadPhaseLength(ray.maxDistance);
  const Line line(ray);
  auto found = collect<JPH::RayCastBodyCollector>([&](const auto& result, auto& search) {
    const JPH::Body& body = space.body(result.mBodyID.GetIndex());
    if (body.GetShape()->GetSubType() != JPH::EShapeSubType::Box ||
        !raycastPlainBox(body, line, output))
      BodyRay(bodies, body, ray, output).cast();
    output.limit(search, 0, length);
  });
  space.broadPhase().CastRay({toJolt(ray.origin), toJolt(ray.direction) * length}, found);
}

}  // namespace keel::jolt
