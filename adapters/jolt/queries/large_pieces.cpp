#include "jolt/queries/large_pieces.hpp"

#include "jolt/queries/convex_core.hpp"

namespace keel::jolt {
namespace {

// Replaces the hit's axis, depth and point, working in the piece's frame. Where the two overlap,
// `guess` gives one axis and the line from the query's centre another. Backing the shape out along
// the better one leaves a gap, which gives a better one still.
template <class Piece, class Guess>
bool findContact(const QueryShape& query, const Piece& piece, float radius, JPH::Mat44Arg place,
                 float margin, const Guess& guess, JPH::CollideShapeResult& hit) {
  constexpr float kBackOff = 2e-3F;
  const ConvexCore core(query.shape);
  const JPH::Mat44 start = place.InversedRotationTranslation() * query.place;
  const JPH::TransformedConvexObject shape(start, core.support());
  std::optional<kit::Gap> gap = gapBetween(shape, piece, core.radius() + radius + margin);
  if (!gap) return false;

  const auto overlapAlong = [&](JPH::Vec3Arg axis) {
    return axis.Dot(shape.GetSupport(axis) - piece.GetSupport(-axis));
  };
  JPH::Vec3 axis = JPH::Vec3::sZero();
  const auto consider = [&](const kit::Gap& other) {
    const JPH::Vec3 across = toJolt(other.across).NormalizedOr(axis);
    if (overlapAlong(across) <= overlapAlong(axis)) axis = across;
  };
  float depth = -length(gap->across);
  if (depth < 0) {
    axis = toJolt(gap->across) / -depth;
  } else {
    axis = place.Multiply3x3Transposed(guess()).NormalizedOr(-JPH::Vec3::sAxisY());
    consider(*gapBetween(JPH::PointConvexSupport{start.GetTranslation()}, piece, kInfinity));
    const JPH::Mat44 back = start.PostTranslated(axis * -(overlapAlong(axis) + kBackOff));
    gap = gapBetween(JPH::TransformedConvexObject(back, core.support()), piece, kInfinity);
    consider(*gap);
    depth = overlapAlong(axis);
  }
  hit.mPenetrationAxis = place.Multiply3x3(axis);
  hit.mPenetrationDepth = depth + core.radius() + radius;
  hit.mContactPointOn2 = place * (toJolt(gap->end) - axis * radius);
  return true;
}

// Needs no search where the query's lowest point is straight over a face of a box, as a character's
// is over its floor. Returns whether it is, whatever the gap.
bool findContactOverFace(const QueryShape& query, const JPH::BoxShape& box, JPH::Mat44Arg place,
                         JPH::CollideShapeResult& hit) {
  const JPH::Mat44 start = place.InversedRotationTranslation() * query.place;
  const JPH::Vec3 half = box.GetHalfExtent();
  const auto face =
      static_cast<JPH::uint>((start.GetTranslation().Abs() - half).GetHighestComponentIndex());
  JPH::Vec3 normal = JPH::Vec3::sZero();
  normal.SetComponent(face, start.GetTranslation()[face] < 0 ? -1.0F : 1.0F);

  const ConvexCore core(query.shape);
  const JPH::Vec3 lowest = JPH::TransformedConvexObject(start, core.support()).GetSupport(-normal);
  const float gap = lowest.Dot(normal) - half[face];
  JPH::Vec3 under = lowest;
  under.SetComponent(face, normal[face] * half[face]);
  if (gap <= kit::kTouchingGap || !JPH::Vec3::sLessOrEqual(under.Abs(), half).TestAllXYZTrue())
    return false;
  hit.mPenetrationAxis = place.Multiply3x3(-normal);
  hit.mPenetrationDepth = core.radius() - gap;
  hit.mContactPointOn2 = place * under;
  return true;
}

}  // namespace

std::optional<JPH::CollideShapeResult> contactWithSolid(const QueryShape& query,
                                                        const JPH::Shape& solid,
                                                        JPH::Mat44Arg place, float margin,
                                                        const std::function<JPH::Vec3()>& guess) {
  JPH::CollideShapeResult hit(JPH::Vec3::sZero(), JPH::Vec3::sZero(), JPH::Vec3::sZero(), 0, {}, {},
                              {});
  if (solid.GetSubType() == JPH::EShapeSubType::Box &&
      findContactOverFace(query, static_cast<const JPH::BoxShape&>(solid), place, hit))
    return -hit.mPenetrationDepth <= margin ? std::optional(hit) : std::nullopt;
  const ConvexCore core(solid);
  if (!findContact(query, core.support(), core.radius(), place, margin, guess, hit))
    return std::nullopt;
  return hit;
}

// Jolt gives the triangle's own normal at an edge that is only a seam, and that must stand.
void correctOnLargeTriangle(const QueryShape& query, const Leaf& leaf,
                            JPH::CollideShapeResult& hit) {
  if (query.shape.GetSubType() == JPH::EShapeSubType::Sphere) return;  // which needs no search
  JPH::Shape::SupportingFace corners;
  leaf.shape->GetSupportingFace(hit.mSubShapeID2, hit.mPenetrationAxis, leaf.scale, leaf.place,
                                corners);
  const JPH::Vec3 first = corners[1] - corners[0];
  const JPH::Vec3 second = corners[2] - corners[0];
  const JPH::Vec3 normal = first.Cross(second).NormalizedOr(JPH::Vec3::sAxisY());
  const JPH::Vec3 inward =
      normal.Dot(corners[0] - query.place.GetTranslation()) > 0 ? normal : -normal;
  const bool isBackwards = inward.Dot(hit.mPenetrationAxis) < 0;
  if (!isBackwards && std::max(first.LengthSq(), second.LengthSq()) <= kSmallSize * kSmallSize)
    return;

  const JPH::Vec3 axis = isBackwards ? inward : hit.mPenetrationAxis;
  const bool onFace = !isBackwards && normal.Cross(axis).LengthSq() <= 1e-10F * axis.LengthSq() &&
                      axis.Dot(corners[0] - query.place.GetTranslation()) > 0;
  findContact(
      query, JPH::TriangleConvexSupport(corners[0], corners[1], corners[2]), 0,
      JPH::Mat44::sIdentity(), kInfinity, [&axis] { return axis; }, hit);
  if (onFace) hit.mPenetrationAxis = axis;
}

}  // namespace keel::jolt
