#include "jolt/bodies/exact_field.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/common/tight_ray.hpp"
#include "kit/spatial/height_grid.hpp"

namespace keel::jolt {
namespace {

using Triangle = kit::HeightGrid::Triangle;

JPH::AABox toBox(const Aabb& box) { return {toJolt(box.low), toJolt(box.high)}; }

JPH::Vec3 normalOf(const Triangle& corners) {
  const JPH::Vec3 first = toJolt(corners[0]);
  return (toJolt(corners[1]) - first)
      .Cross(toJolt(corners[2]) - first)
      .NormalizedOr(JPH::Vec3::sAxisY());
}

// Returns the bounds of a box that travels, with room for rounding.
Aabb sweptBounds(JPH::AABox box, JPH::Vec3Arg travel, JPH::Vec3Arg scale = JPH::Vec3::sOne()) {
  box = {box.mMin + JPH::Vec3::sMin(travel, JPH::Vec3::sZero()),
         box.mMax + JPH::Vec3::sMax(travel, JPH::Vec3::sZero())};
  box.ExpandBy(JPH::Vec3::sReplicate(2e-4F) +
               2e-6F * JPH::Vec3::sMax(box.mMin.Abs(), box.mMax.Abs()));
  box = box.Scaled(scale.Reciprocal());
  return {toKeel(box.mMin), toKeel(box.mMax)};
}

// Returns the fraction of a ray at which it comes within `reach` of a box, with room for rounding.
float entryOf(JPH::Vec3Arg origin, const JPH::RayInvDirection& direction, JPH::AABox box,
              JPH::Vec3Arg reach) {
  box.ExpandBy(reach + JPH::Vec3::sReplicate(1e-4F) + 1e-6F * origin.Abs());
  return JPH::RayAABox(origin, direction, box.mMin, box.mMax);
}

class ExactField final : public JPH::Shape {
 public:
  explicit ExactField(const HeightField& field)
      : Shape(JPH::EShapeType::User4, kExactField),
        grid_(field),
        bounds_(toBox(grid_.bounds())),
        bits_(static_cast<JPH::uint>(std::bit_width(grid_.triangleCount()))) {}

  std::uint32_t indexOf(const JPH::SubShapeID& piece) const {
    JPH::SubShapeID rest;
    return piece.PopID(bits_, rest);
  }

  template <class Convex, class Tester>
  static void collide(const Shape* convex, const Shape* shape, JPH::Vec3Arg scale,
                      JPH::Vec3Arg fieldScale, JPH::Mat44Arg place, JPH::Mat44Arg fieldPlace,
                      const JPH::SubShapeIDCreator& piece, const JPH::SubShapeIDCreator& fieldPiece,
                      const JPH::CollideShapeSettings& settings,
                      JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& /*filter*/) {
    const auto& field = static_cast<const ExactField&>(*shape);
    Tester tester(static_cast<const Convex*>(convex), scale, fieldScale, place, fieldPlace,
                  piece.GetID(), settings, collector);
    JPH::AABox near =
        convex->GetWorldSpaceBounds(fieldPlace.InversedRotationTranslation() * place, scale);
    near.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
    near = near.Scaled(fieldScale.Reciprocal());
    field.grid_.forEachIn(
        {toKeel(near.mMin), toKeel(near.mMax)}, [&collector] { return collector.ShouldEarlyOut(); },
        [&](std::uint32_t index, const Triangle& at) {
          tester.Collide(toJolt(at[0]), toJolt(at[1]), toJolt(at[2]),
                         field.activeEdges(index, settings),
                         fieldPiece.PushID(index, field.bits_).GetID());
        });
  }

  template <class Tester>
  static void cast(const JPH::ShapeCast& sweep, const JPH::ShapeCastSettings& settings,
                   const Shape* shape, JPH::Vec3Arg scale, const JPH::ShapeFilter& /*filter*/,
                   JPH::Mat44Arg place, const JPH::SubShapeIDCreator& piece,
                   const JPH::SubShapeIDCreator& fieldPiece, JPH::CastShapeCollector& collector) {
    const auto& field = static_cast<const ExactField&>(*shape);
    Tester tester(sweep, settings, scale, place, piece, collector);
    const JPH::RayInvDirection direction(sweep.mDirection);
    const JPH::AABox& start = sweep.mShapeWorldBounds;
    field.grid_.search(
        sweptBounds(start, sweep.mDirection, scale),
        [&](const Aabb& box) {
          return entryOf(start.GetCenter(), direction, toBox(box).Scaled(scale), start.GetExtent());
        },
        [&collector] {
          return collector.ShouldEarlyOut() ? -JPH::cLargeFloat
                                            : collector.GetPositiveEarlyOutFraction();
        },
        [&](std::uint32_t index, const Triangle& at) {
          tester.Cast(toJolt(at[0]), toJolt(at[1]), toJolt(at[2]),
                      field.activeEdges(index, settings),
                      fieldPiece.PushID(index, field.bits_).GetID());
        });
  }

  void CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& settings,
               const JPH::SubShapeIDCreator& piece, JPH::CastRayCollector& collector,
               const JPH::ShapeFilter& filter) const override {
    if (!filter.ShouldCollide(this, piece.GetID())) return;
    const JPH::RayInvDirection direction(ray.mDirection);
    const TightRay tight(ray);
    const bool hitsBacks =
        settings.mBackFaceModeTriangles == JPH::EBackFaceMode::CollideWithBackFaces;
    grid_.search(
        sweptBounds({ray.mOrigin, ray.mOrigin}, ray.mDirection),
        [&](const Aabb& box) {
          return std::max(entryOf(ray.mOrigin, direction, toBox(box), JPH::Vec3::sZero()), 0.0F);
        },
        [&collector] { return collector.GetEarlyOutFraction(); },
        [&](std::uint32_t index, const Triangle& at) {
          JPH::RayCastResult hit;
          hit.mBodyID = JPH::TransformedShape::sGetBodyID(collector.GetContext());
          hit.mFraction = tight.fractionTo(toJolt(at[0]), toJolt(at[1]), toJolt(at[2]), hitsBacks);
          hit.mSubShapeID2 = piece.PushID(index, bits_).GetID();
          if (hit.mFraction < collector.GetEarlyOutFraction()) collector.AddHit(hit);
        });
  }

  bool CastRay(const JPH::RayCast& ray, const JPH::SubShapeIDCreator& piece,
               JPH::RayCastResult& nearest) const override {
    const float before = nearest.mFraction;
    auto hits =
        collect<JPH::CastRayCollector>([&nearest](const JPH::RayCastResult& hit, auto& search) {
          nearest.mSubShapeID2 = hit.mSubShapeID2;
          search.UpdateEarlyOutFraction(nearest.mFraction = hit.mFraction);
        });
    hits.ResetEarlyOutFraction(before);
    JPH::RayCastSettings settings;
    settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
    CastRay(ray, settings, piece, hits, {});
    return nearest.mFraction < before;
  }

  JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID& piece, JPH::Vec3Arg /*point*/) const override {
    return normalOf(grid_.triangle(indexOf(piece)).value_or(Triangle{}));
  }

  void GetSupportingFace(const JPH::SubShapeID& piece, JPH::Vec3Arg /*direction*/,
                         JPH::Vec3Arg scale, JPH::Mat44Arg place,
                         SupportingFace& corners) const override {
    for (const Vec3 corner : grid_.triangle(indexOf(piece)).value_or(Triangle{}))
      corners.push_back(place * (scale * toJolt(corner)));
    if (JPH::ScaleHelpers::IsInsideOut(scale)) std::swap(corners[1], corners[2]);
  }

  bool MustBeStatic() const override { return true; }
  JPH::AABox GetLocalBounds() const override { return bounds_; }
  JPH::uint GetSubShapeIDBitsRecursive() const override { return bits_; }
  float GetInnerRadius() const override { return 0; }
  float GetVolume() const override { return 0; }
  JPH::MassProperties GetMassProperties() const override { return {}; }
  Stats GetStats() const override { return {sizeof(*this), grid_.triangleCount()}; }
  const JPH::PhysicsMaterial* GetMaterial(const JPH::SubShapeID& /*piece*/) const override {
    return JPH::PhysicsMaterial::sDefault;
  }

  // A surface holds no point and displaces nothing, and Keel has no soft bodies and draws for
  // itself.
  void CollidePoint(JPH::Vec3Arg, const JPH::SubShapeIDCreator&, JPH::CollidePointCollector&,
                    const JPH::ShapeFilter&) const override {}
  void CollideSoftBodyVertices(JPH::Mat44Arg, JPH::Vec3Arg,
                               const JPH::CollideSoftBodyVertexIterator&, JPH::uint,
                               int) const override {}
  void GetSubmergedVolume(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::Plane&, float& total,
                          float& submerged,
                          JPH::Vec3& center JPH_IF_DEBUG_RENDERER(, JPH::RVec3Arg)) const override {
    total = submerged = 0;
    center = JPH::Vec3::sZero();
  }
  void GetTrianglesStart(GetTrianglesContext&, const JPH::AABox&, JPH::Vec3Arg, JPH::QuatArg,
                         JPH::Vec3Arg) const override {}
  int GetTrianglesNext(GetTrianglesContext&, int, JPH::Float3*,
                       const JPH::PhysicsMaterial**) const override {
    return 0;
  }
#ifdef JPH_DEBUG_RENDERER
  void Draw(JPH::DebugRenderer*, JPH::RMat44Arg, JPH::Vec3Arg, JPH::ColorArg, bool,
            bool) const override {}
#endif

 private:
  JPH::uint8 activeEdges(std::uint32_t index, const JPH::CollideSettingsBase& settings) const {
    const bool all = settings.mActiveEdgeMode == JPH::EActiveEdgeMode::CollideWithAll;
    return static_cast<JPH::uint8>(all ? 0b111 : grid_.sharpEdges(index));
  }

  kit::HeightGrid grid_;
  JPH::AABox bounds_;
  JPH::uint bits_;
};

}  // namespace

void registerExactField() {
  using Dispatch = JPH::CollisionDispatch;
  for (const JPH::EShapeSubType type : JPH::sConvexSubShapeTypes) {
    const bool isBall = type == JPH::EShapeSubType::Sphere;
    Dispatch::sRegisterCollideShape(
        type, kExactField,
        isBall ? ExactField::collide<JPH::SphereShape, JPH::CollideSphereVsTriangles>
               : ExactField::collide<JPH::ConvexShape, JPH::CollideConvexVsTriangles>);
    Dispatch::sRegisterCastShape(type, kExactField,
                                 isBall ? ExactField::cast<JPH::CastSphereVsTriangles>
                                        : ExactField::cast<JPH::CastConvexVsTriangles>);
    Dispatch::sRegisterCollideShape(kExactField, type, Dispatch::sReversedCollideShape);
    Dispatch::sRegisterCastShape(kExactField, type, Dispatch::sReversedCastShape);
  }
}

JPH::RefConst<JPH::Shape> makeExactField(const HeightField& field) { return new ExactField(field); }

std::uint32_t triangleOfExactField(const JPH::Shape& field, const JPH::SubShapeID& piece) {
  return static_cast<const ExactField&>(field).indexOf(piece);
}

}  // namespace keel::jolt
