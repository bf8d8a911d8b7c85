// One collider's shape where it stands, taken out of the shapes that place and scale it.
#pragma once

#include "jolt/common/solver.hpp"
#include "keel/ids.hpp"

namespace keel::jolt {

/// Positions are relative to a base near the query, which keeps them precise far from the origin.
struct Leaf {
  ColliderId collider;
  const JPH::Shape* shape;
  JPH::Mat44 place;  ///< Of the shape's centre of mass.
  JPH::Vec3 scale;   ///< 1 unless the shape is hollow.

  bool solid() const { return shape->GetType() == JPH::EShapeType::Convex; }
};

inline bool isRound(const JPH::Shape& shape) {
  return shape.GetSubType() == JPH::EShapeSubType::Sphere ||
         shape.GetSubType() == JPH::EShapeSubType::Capsule;
}

Leaf toLeaf(ColliderId collider, const JPH::TransformedShape& placed);

/// The leaf that holds `piece` of the body's shape. `piece` becomes a piece of that leaf.
Leaf leafAt(const JPH::Body& body, ColliderId collider, JPH::Vec3Arg base, JPH::SubShapeID& piece);

/// The normal of the face at `point`. Where several meet, which Jolt 5.5 chooses among by rounding
/// error, it is the one that opposes `direction` most, of those that face along `outward` at all.
JPH::Vec3 faceNormal(const Leaf& leaf, const JPH::SubShapeID& piece, JPH::Vec3Arg point,
                     JPH::Vec3Arg outward, JPH::Vec3Arg direction);

}  // namespace keel::jolt
