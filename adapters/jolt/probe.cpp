#include "probe.hpp"

#include <algorithm>
#include <optional>

#include "gap.hpp"

namespace keel::jolt {
namespace {

// A convex shape without its rounding.
class Core {
 public:
  explicit Core(const JPH::Shape& shape)
      : support_(*static_cast<const JPH::ConvexShape&>(shape).GetSupportFunction(
            JPH::ConvexShape::ESupportMode::ExcludeConvexRadius, buffer_, JPH::Vec3::sOne())) {}

  const JPH::ConvexShape::Support& support() const { return support_; }
  float radius() const { return support_.GetConvexRadius(); }

 private:
  JPH::ConvexShape::SupportBuffer buffer_;
  const JPH::ConvexShape::Support& support_;
};

// Takes the axis that best parts the probe from `other`, which is at `place`, and puts the point on
// the plane between them. It tries their gap a little before they meet, and then ever nearer, since
// an edge may be nearest until the last moment. It works in the frame of `other`, which may be
// huge.
template <class Other>
void mendFromGap(const Probe& probe, const Other& other, JPH::Mat44Arg place,
                 JPH::Vec3Arg travelled, JPH::ShapeCastResult& hit) {
  constexpr float kParted = -2 * JPH::cDefaultCollisionTolerance;
  const Core core(probe.shape);
  const JPH::Mat44 met =
      place.InversedRotationTranslation() * probe.place.PostTranslated(travelled);
  const JPH::TransformedConvexObject arrived(met, core.support());
  const auto partingAlong = [&](JPH::Vec3Arg axis) {
    return axis.Dot(other.GetSupport(-axis) - arrived.GetSupport(axis));
  };

  const JPH::Vec3 heading =
      place.Multiply3x3Transposed(travelled).NormalizedOr(JPH::Vec3::sAxisX());
  JPH::Vec3 best = place.Multiply3x3Transposed(hit.mPenetrationAxis).NormalizedOr(heading);
  for (const float back : {5e-3F, 1.2e-3F, 3e-4F}) {
    if (partingAlong(best) > kParted) break;
    const JPH::Mat44 before = met.PostTranslated(heading * -back);
    const auto gap = gapBetween(JPH::TransformedConvexObject(before, core.support()), other, 0.01F);
    if (!gap || *gap == JPH::Vec3::sZero()) break;
    if (partingAlong(gap->Normalized()) > partingAlong(best)) best = gap->Normalized();
  }

  const JPH::Vec3 axis = place.Multiply3x3(best);
  hit.mPenetrationAxis = axis;
  hit.mContactPointOn2 += axis * axis.Dot(place * arrived.GetSupport(best) - hit.mContactPointOn2);
}

}  // namespace

bool isNear(const Probe& probe, const JPH::Shape& solid, JPH::Mat44Arg place, float margin) {
  const Core a(probe.shape);
  const Core b(solid);
  const JPH::Mat44 aToB = place.InversedRotationTranslation() * probe.place;
  const JPH::TransformedConvexObject placed(aToB, a.support());
  const float reach = a.radius() + b.radius() + margin;

  // Jolt's own search is quicker, and up to this size it is blind to a millimetre or two at most.
  constexpr float kSmall = 3;
  if (std::max(probe.bounds.GetSize().ReduceMax(), solid.GetLocalBounds().GetSize().ReduceMax()) >
      kSmall)
    return gapBetween(placed, b.support(), reach).has_value();
  JPH::Vec3 axis = (-aToB.GetTranslation()).NormalizedOr(JPH::Vec3::sAxisX());
  JPH::Vec3 onA;
  JPH::Vec3 onB;
  return JPH::GJKClosestPoint().GetClosestPoints(placed, b.support(),
                                                 JPH::cDefaultCollisionTolerance, reach * reach,
                                                 axis, onA, onB) <= reach * reach;
}

void mendHit(const Probe& probe, const Leaf& leaf, const JPH::Shape& sharp, JPH::Vec3Arg travelled,
             JPH::ShapeCastResult& hit) {
  if (isRound(probe.shape) || isRound(sharp)) return;
  if (leaf.solid()) return mendFromGap(probe, Core(sharp).support(), leaf.place, travelled, hit);

  // Jolt gives the triangle's own normal at an edge that is only a seam, and that must stand.
  const JPH::ShapeCastResult::Face& corners = hit.mShape2Face;
  const JPH::Vec3 normal = (corners[1] - corners[0]).Cross(corners[2] - corners[0]);
  const JPH::Vec3 axis = hit.mPenetrationAxis;
  if (normal.Cross(axis).LengthSq() < 1e-10F * normal.LengthSq() * axis.LengthSq()) return;
  mendFromGap(probe, JPH::TriangleConvexSupport(corners[0], corners[1], corners[2]),
              JPH::Mat44::sIdentity(), travelled, hit);
}

}  // namespace keel::jolt
