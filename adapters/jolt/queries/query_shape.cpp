#include "jolt/queries/query_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "jolt/queries/convex_core.hpp"

namespace keel::jolt {
namespace {

// Refines the query shape's sweep past one convex piece. The work is in the piece's frame, since
// the piece may be huge.
template <class Piece>
class SweepRefiner {
 public:
  SweepRefiner(const QueryShape& query, JPH::Vec3Arg travel, const Piece& piece, float radius,
               JPH::Mat44Arg place)
      : core_(query.shape),
        piece_(piece),
        radius_(radius),
        place_(place),
        start_(place.InversedRotationTranslation() * query.place),
        travel_(place.Multiply3x3Transposed(travel)) {}

  // Resumes the sweep from a little before the hit, by conservative advancement, or from its start
  // if the hit is late. Returns false if the shapes never meet.
  bool resume(JPH::ShapeCastResult& hit) const {
    constexpr int kMostRounds = 32;
    constexpr float kMet = 3 * JPH::cDefaultCollisionTolerance;
    float fraction = std::max(hit.mFraction - kBackOffs[0] / travel_.Length(), 0.0F);
    for (int round = 0; round < kMostRounds; ++round) {
      const kit::Gap gap = *gapAt(fraction, kInfinity);
      if (gap.across == kit::Vec3f{}) {
        if (round > 0) break;
        fraction = 0;
        continue;
      }
      const JPH::Vec3 axis = toJolt(gap.across).Normalized();
      const float width = length(gap.across) - core_.radius() - radius_;
      const float closing = axis.Dot(travel_);
      if (width > kMet && width > closing * (1 - fraction)) return false;

      hit.mFraction = width > kMet ? fraction + width / closing : fraction;
      hit.mPenetrationAxis = place_.Multiply3x3(axis);
      hit.mContactPointOn2 = place_ * (toJolt(gap.end) - axis * radius_);
      if (width <= kMet) break;
      fraction += (width - kMet / 2) / closing;
    }
    return true;
  }

  // Corrects the normal between shapes with no rounding: takes the best separating axis. The gap is
  // tried ever nearer to the hit, since an edge may be nearest until the last moment.
  void correctAxis(JPH::ShapeCastResult& hit) const {
    constexpr float kSeparated = -2 * JPH::cDefaultCollisionTolerance;
    const JPH::Mat44 met = placeAt(hit.mFraction);
    const JPH::TransformedConvexObject arrived(met, core_.support());
    const auto separationAlong = [&](JPH::Vec3Arg axis) {
      return axis.Dot(piece_.GetSupport(-axis) - arrived.GetSupport(axis));
    };

    JPH::Vec3 best =
        place_.Multiply3x3Transposed(hit.mPenetrationAxis).NormalizedOr(travel_.Normalized());
    for (const float back : kBackOffs) {
      if (separationAlong(best) > kSeparated) break;
      const std::optional<kit::Gap> gap =
          gapAt(hit.mFraction - back / travel_.Length(), 2 * kBackOffs[0]);
      if (!gap || gap->across == kit::Vec3f{}) break;
      const JPH::Vec3 across = toJolt(gap->across).Normalized();
      if (separationAlong(across) > separationAlong(best)) best = across;
    }
    hit.mPenetrationAxis = place_.Multiply3x3(best);
  }

 private:
  static constexpr std::array kBackOffs{5e-3F, 1.2e-3F, 3e-4F};

  JPH::Mat44 placeAt(float fraction) const { return start_.PostTranslated(travel_ * fraction); }

  std::optional<kit::Gap> gapAt(float fraction, float reach) const {
    const JPH::Mat44 place = placeAt(fraction);
    return gapBetween(JPH::TransformedConvexObject(place, core_.support()), piece_, reach);
  }

  ConvexCore core_;
  const Piece& piece_;
  float radius_;
  JPH::Mat44 place_, start_;
  JPH::Vec3 travel_;
};

// How far the hit's point lies beyond the query shape, along its axis.
float shortfallOf(const QueryShape& query, JPH::Vec3Arg travel, const JPH::ShapeCastResult& hit) {
  const ConvexCore core(query.shape);
  const JPH::Vec3 axis = hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
  const JPH::Vec3 front =
      JPH::TransformedConvexObject(query.place, core.support()).GetSupport(axis);
  return axis.Dot(hit.mContactPointOn2 - front - travel * hit.mFraction) - core.radius();
}

constexpr float kMostShortfall = 1e-3F;

// Returns whether the point is in or on a convex shape. The usual ones need no search.
bool holds(const JPH::Shape& shape, JPH::Mat44Arg place, JPH::Vec3Arg point) {
  const JPH::Vec3 local = place.Multiply3x3Transposed(point - place.GetTranslation());
  if (shape.GetSubType() == JPH::EShapeSubType::Box) {
    const JPH::Vec3 half = static_cast<const JPH::BoxShape&>(shape).GetHalfExtent();
    return (local.Abs() - half).ReduceMax() <= kMostShortfall;
  }
  const ConvexCore core(shape);
  const float reach = core.radius() + kMostShortfall;
  if (shape.GetSubType() != JPH::EShapeSubType::Capsule &&
      shape.GetSubType() != JPH::EShapeSubType::Sphere)
    return gapBetween(JPH::PointConvexSupport{local}, core.support(), reach).has_value();
  const JPH::Vec3 end = core.support().GetSupport(JPH::Vec3::sAxisY());
  return (local - JPH::Vec3::sMax(-end, JPH::Vec3::sMin(local, end))).Length() <= reach;
}

// Jolt 5.5 blends the corners of its last simplex. If that is nearly flat, both the hit's point and
// its fraction may be far out. So the point must be on both shapes; this checks the query's.
bool reachesPoint(const QueryShape& query, JPH::Vec3Arg travel, const JPH::ShapeCastResult& hit) {
  return holds(query.shape, query.place, hit.mContactPointOn2 - travel * hit.mFraction);
}

bool correctOnSolid(const QueryShape& query, JPH::Vec3Arg travel, const JPH::Shape& solid,
                    JPH::Mat44Arg place, JPH::ShapeCastResult& hit) {
  const bool startsInside = hit.mFraction <= 0;
  if (startsInside && (areSmall(query, solid) || isNear(query, solid, place, kMostShortfall)))
    return true;
  const bool isOut = startsInside || std::abs(shortfallOf(query, travel, hit)) > kMostShortfall ||
                     !reachesPoint(query, travel, hit) ||
                     !holds(solid, place, hit.mContactPointOn2);
  const bool unrounded = !isRound(query.shape) && !isRound(solid);
  if (!isOut && !unrounded) return true;

  const ConvexCore core(solid);
  const SweepRefiner refiner(query, travel, core.support(), core.radius(), place);
  if (isOut && !refiner.resume(hit)) return false;
  if (unrounded) refiner.correctAxis(hit);
  return true;
}

bool correctOnTriangle(const QueryShape& query, JPH::Vec3Arg travel, const Leaf& leaf,
                       JPH::ShapeCastResult& hit) {
  if (hit.mFraction <= 0) return true;
  JPH::Shape::SupportingFace corners;
  leaf.shape->GetSupportingFace(hit.mSubShapeID2, travel, leaf.scale, leaf.place, corners);
  const JPH::Vec3 point = hit.mContactPointOn2;
  JPH::uint32 feature{};
  const JPH::Vec3 toTriangle = JPH::ClosestPoint::GetClosestPointOnTriangle(
      corners[0] - point, corners[1] - point, corners[2] - point, feature);
  const bool isOut = shortfallOf(query, travel, hit) > kMostShortfall ||
                     toTriangle.Length() > kMostShortfall || !reachesPoint(query, travel, hit);
  if (!isOut && isRound(query.shape)) return true;

  const JPH::TriangleConvexSupport triangle(corners[0], corners[1], corners[2]);
  const SweepRefiner refiner(query, travel, triangle, 0, JPH::Mat44::sIdentity());
  if (isOut) return refiner.resume(hit);

  // Jolt gives the triangle's own normal at an edge that is only a seam, and that must stand.
  const JPH::Vec3 normal = (corners[1] - corners[0]).Cross(corners[2] - corners[0]);
  const JPH::Vec3 axis = hit.mPenetrationAxis;
  if (normal.Cross(axis).LengthSq() > 1e-10F * normal.LengthSq() * axis.LengthSq())
    refiner.correctAxis(hit);
  return true;
}

}  // namespace

bool areSmall(const QueryShape& query, const JPH::Shape& solid) {
  return std::max(query.bounds.GetSize().ReduceMax(),
                  solid.GetLocalBounds().GetSize().ReduceMax()) <= kSmallSize;
}

bool isNear(const QueryShape& query, const JPH::Shape& solid, JPH::Mat44Arg place, float margin) {
  const ConvexCore a(query.shape);
  const ConvexCore b(solid);
  const JPH::Mat44 aToB = place.InversedRotationTranslation() * query.place;
  const JPH::TransformedConvexObject placed(aToB, a.support());
  const float reach = a.radius() + b.radius() + margin;

  if (!areSmall(query, solid)) return gapBetween(placed, b.support(), reach).has_value();
  JPH::Vec3 axis = (-aToB.GetTranslation()).NormalizedOr(JPH::Vec3::sAxisX());
  JPH::Vec3 onA;
  JPH::Vec3 onB;
  return JPH::GJKClosestPoint().GetClosestPoints(placed, b.support(),
                                                 JPH::cDefaultCollisionTolerance, reach * reach,
                                                 axis, onA, onB) <= reach * reach;
}

bool correctHit(const QueryShape& query, JPH::Vec3Arg travel, const Leaf& leaf,
                const JPH::Shape& unrounded, JPH::ShapeCastResult& hit) {
  return leaf.solid() ? correctOnSolid(query, travel, unrounded, leaf.place, hit)
                      : correctOnTriangle(query, travel, leaf, hit);
}

}  // namespace keel::jolt
