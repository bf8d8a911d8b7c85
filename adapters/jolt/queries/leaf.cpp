#include "jolt/queries/leaf.hpp"

#include "jolt/bodies/exact_hull.hpp"
#include "jolt/common/convert.hpp"
#include "kit/spatial/face_search.hpp"

namespace keel::jolt {
namespace {

// Offers the search each face of a solid that has flat faces.
void offerFaces(const JPH::Shape& solid, kit::FaceSearch& search) {
  const auto offerPlanes = [&search](const auto& planes) {
    for (const JPH::Plane& face : planes) search.offer(toKit(face.GetNormal()), face.GetConstant());
  };
  const JPH::AABox bounds = solid.GetLocalBounds();
  const kit::Vec3f high = toKit(bounds.mMax);
  const JPH::EShapeSubType type = solid.GetSubType();
  if (type == JPH::EShapeSubType::Box) {
    search.offerBox(high);
  } else if (type == JPH::EShapeSubType::Cylinder || type == JPH::EShapeSubType::TaperedCylinder) {
    const float topRadius = type == JPH::EShapeSubType::Cylinder ? high.x : 0;
    search.offerCone(bounds.mMin.GetY(), high.y, high.x, topRadius);
  } else if (type == JPH::EShapeSubType::ConvexHull) {
    offerPlanes(static_cast<const JPH::ConvexHullShape&>(solid).GetPlanes());
  } else if (type == kExactHull) {
    offerPlanes(planesOfExactHull(solid));
  }
}

}  // namespace

Leaf toLeaf(ColliderId collider, const JPH::TransformedShape& placed) {
  return {collider, placed.mShape, placed.GetCenterOfMassTransform(), placed.GetShapeScale()};
}

Leaf leafAt(const JPH::Body& body, ColliderId collider, JPH::Vec3Arg base, JPH::SubShapeID& piece) {
  const auto holdsOthers = [](const JPH::Shape& shape) {
    return shape.GetType() == JPH::EShapeType::Decorated ||
           shape.GetType() == JPH::EShapeType::Compound;
  };
  const JPH::Vec3 position = body.GetCenterOfMassPosition() - base;
  if (!holdsOthers(*body.GetShape())) {
    return {collider, body.GetShape(),
            JPH::Mat44::sRotationTranslation(body.GetRotation(), position), JPH::Vec3::sOne()};
  }

  JPH::TransformedShape placed(position, body.GetRotation(), body.GetShape(), body.GetID());
  while (holdsOthers(*placed.mShape)) {
    const JPH::SubShapeID whole = piece;
    placed = placed.GetSubShapeTransformedShape(whole, piece);
  }
  return toLeaf(collider, placed);
}

JPH::Vec3 faceNormal(const Leaf& leaf, const JPH::SubShapeID& piece, JPH::Vec3Arg point,
                     JPH::Vec3Arg outward, JPH::Vec3Arg direction) {
  const auto toLocal = [&](JPH::Vec3Arg v) { return leaf.place.Multiply3x3Transposed(v); };
  const JPH::Vec3 local = toLocal(point - leaf.place.GetTranslation());

  if (isRound(*leaf.shape))
    return leaf.place.Multiply3x3(leaf.shape->GetSurfaceNormal(piece, local)).NormalizedOr(outward);

  JPH::Vec3 normal = JPH::Vec3::sZero();
  if (leaf.solid()) {
    // The tolerance covers Jolt's own collision tolerance, and the rounding of the point.
    const float tolerance =
        2 * JPH::cDefaultCollisionTolerance + 1e-6F * (local.Abs() + point.Abs()).ReduceMax();
    kit::FaceSearch search(toKit(local), toKit(toLocal(outward)), toKit(toLocal(direction)),
                           tolerance);
    offerFaces(*leaf.shape, search);
    normal = toJolt(search.best());
  }
  if (normal == JPH::Vec3::sZero())
    normal = leaf.shape->GetSurfaceNormal(piece, local / leaf.scale) / leaf.scale;
  return leaf.place.Multiply3x3(normal).NormalizedOr(outward);
}

}  // namespace keel::jolt
