#include "leaf.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "exact_hull.hpp"

namespace keel::jolt {
namespace {

// Everything here is in the frame of the shape.
struct FaceSearch {
  JPH::Vec3 point, outward, direction;
  float tolerance;

  std::optional<JPH::Vec3> among(std::span<const JPH::Plane> faces) const {
    constexpr float kLeastFacing = 1e-3F;
    std::optional<JPH::Vec3> best;
    float bestScore = 0;
    for (const JPH::Plane& face : faces) {
      const JPH::Vec3 normal = face.GetNormal();
      const float facing = normal.Dot(outward);
      if (facing < kLeastFacing || face.SignedDistance(point) < -tolerance) continue;

      // Of two that oppose the query equally, the one nearer to the contact's normal wins.
      const float score = kLeastFacing * facing - normal.Dot(direction);
      if (best && score <= bestScore) continue;
      best = normal;
      bestScore = score;
    }
    return best;
  }

  std::optional<JPH::Vec3> onBox(JPH::Vec3Arg half) const {
    const JPH::Vec3 side = point.GetSign();
    return among(std::array{JPH::Plane({side.GetX(), 0, 0}, -half.GetX()),
                            JPH::Plane({0, side.GetY(), 0}, -half.GetY()),
                            JPH::Plane({0, 0, side.GetZ()}, -half.GetZ())});
  }

  // A cylinder, or with a top radius of 0 a cone, whose apex counts as a small flat top.
  std::optional<JPH::Vec3> onRound(const JPH::AABox& bounds, float topRadius) const {
    const float radius = bounds.mMax.GetX();
    const float bottom = bounds.mMin.GetY();
    const float top = bounds.mMax.GetY();
    const JPH::Vec3 up = JPH::Vec3::sAxisY();
    const JPH::Vec3 out =
        JPH::Vec3(point.GetX(), 0, point.GetZ()).NormalizedOr(JPH::Vec3::sAxisX());
    const JPH::Vec3 side = (out * (top - bottom) + up * (radius - topRadius)).Normalized();
    return among(std::array{JPH::Plane(up, -top), JPH::Plane(-up, bottom),
                            JPH::Plane::sFromPointAndNormal(out * radius + up * bottom, side)});
  }

  std::optional<JPH::Vec3> on(const JPH::Shape& shape, const JPH::AABox& bounds) const {
    switch (shape.GetSubType()) {
      case JPH::EShapeSubType::Box: return onBox(bounds.mMax);
      case JPH::EShapeSubType::Cylinder: return onRound(bounds, bounds.mMax.GetX());
      case JPH::EShapeSubType::TaperedCylinder: return onRound(bounds, 0);
      case JPH::EShapeSubType::ConvexHull: {
        const auto& planes = static_cast<const JPH::ConvexHullShape&>(shape).GetPlanes();
        return among({planes.data(), planes.size()});
      }
      case kExactHull: return among(planesOfExactHull(shape));
      default: return std::nullopt;
    }
  }
};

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

  std::optional<JPH::Vec3> normal;
  if (leaf.solid()) {
    // What Jolt's searches allow themselves, and the rounding of the point.
    const JPH::AABox bounds = leaf.shape->GetLocalBounds();
    const float tolerance =
        2 * JPH::cDefaultCollisionTolerance + 1e-6F * (local.Abs() + point.Abs()).ReduceMax();
    normal =
        FaceSearch{local, toLocal(outward), toLocal(direction), tolerance}.on(*leaf.shape, bounds);
  }
  if (!normal) normal = leaf.shape->GetSurfaceNormal(piece, local / leaf.scale) / leaf.scale;
  return leaf.place.Multiply3x3(*normal).NormalizedOr(outward);
}

}  // namespace keel::jolt
