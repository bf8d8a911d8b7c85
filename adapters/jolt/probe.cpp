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

// Takes the axis from the gap just before the probe meets `other`, which is at `place`, and puts
// the point on the plane that then parts them. It works in the frame of `other`, which may be huge.
template <class Other>
void mendFromGap(const Probe& probe, const Other& other, JPH::Mat44Arg place,
                 JPH::Vec3Arg travelled, JPH::ShapeCastResult& hit) {
  constexpr float kBackOff = 0.005F;
  const JPH::Mat44 met = probe.place.PostTranslated(travelled);
  const JPH::Vec3 back = travelled.NormalizedOr(JPH::Vec3::sZero()) * -kBackOff;
  const JPH::Mat44 before = place.InversedRotationTranslation() * met.PostTranslated(back);
  const Core core(probe.shape);
  const auto gap =
      gapBetween(JPH::TransformedConvexObject(before, core.support()), other, 2 * kBackOff);
  if (!gap || *gap == JPH::Vec3::sZero()) return;

  const JPH::Vec3 axis = place.Multiply3x3(gap->Normalized());
  const JPH::Vec3 front = JPH::TransformedConvexObject(met, core.support()).GetSupport(axis);
  hit.mPenetrationAxis = axis;
  hit.mContactPointOn2 += axis * axis.Dot(front - hit.mContactPointOn2);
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
