// One collider's innermost shape and its transform, without the Jolt shapes that place and scale
// it.
#pragma once

#include "jolt/common/solver.hpp"
#include "keel/ids.hpp"

namespace keel::jolt {

/// Positions are relative to a base near the query, which keeps them precise far from the origin.
struct Leaf {
  ColliderId collider;
  const JPH::Shape* shape;
  JPH::Mat44 place;      ///< The transform of the shape's centre of mass.
  JPH::Vec3 scale;       ///< The scale is 1 unless the shape is a mesh or a height field.
  std::uint32_t part{};  ///< Which convex part of its collider it is.

  bool solid() const { return shape->GetType() == JPH::EShapeType::Convex; }
};

inline bool isRound(const JPH::Shape& shape) {
  return shape.GetSubType() == JPH::EShapeSubType::Sphere ||
         shape.GetSubType() == JPH::EShapeSubType::Capsule;
}

Leaf toLeaf(ColliderId collider, const JPH::TransformedShape& placed);

/// The leaf that holds `piece` of the body's shape. `piece` becomes a piece of that leaf.
Leaf leafAt(const JPH::Body& body, ColliderId collider, JPH::Vec3Arg base, JPH::SubShapeID& piece);

/// Returns the normal of the face at `point`. Where several faces meet, Jolt 5.5 chooses among them
/// by rounding error, so `kit::FaceSearch` chooses instead.
JPH::Vec3 faceNormal(const Leaf& leaf, const JPH::SubShapeID& piece, JPH::Vec3Arg point,
                     JPH::Vec3Arg outward, JPH::Vec3Arg direction);

}  // namespace keel::jolt
