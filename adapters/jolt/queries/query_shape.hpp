// A query's shape against one solid, where Jolt's own answers are too coarse.
#pragma once

#include "jolt/common/convert.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/queries/leaf.hpp"

namespace keel::jolt {

/// A query's shape, relative to the position of its origin.
struct QueryShape {
  QueryShape(const JPH::Shape& unrounded, Quat rotation)
      : shape(static_cast<const JPH::ConvexShape&>(unrounded)),
        place(JPH::Mat44::sRotation(toJolt(rotation)).PreTranslated(unrounded.GetCenterOfMass())),
        bounds(unrounded.GetWorldSpaceBounds(place, JPH::Vec3::sOne())) {}

  const JPH::ConvexShape& shape;
  JPH::Mat44 place;
  JPH::AABox bounds;
};

/// Up to this size, in metres, Jolt's searches are blind to a millimetre or two at most.
inline constexpr float kSmallSize = 3;
bool areSmall(const QueryShape& query, const JPH::Shape& solid);

/// Whether the query shape is within `margin` of a solid. This skips the costly search for their
/// depth.
bool isNear(const QueryShape& query, const JPH::Shape& solid, JPH::Mat44Arg place, float margin);

/// Corrects a hit of Jolt 5.5's sweep along `travel`, and returns false if it is none. That sweep
/// reports a hit wherever its search stalls, which one capsule in 400 does, up to 30 cm short. And
/// between shapes with no rounding it gives its last direction but one for the normal.
///
/// `unrounded` is the leaf's shape without the rounding that Jolt adds.
bool correctHit(const QueryShape& query, JPH::Vec3Arg travel, const Leaf& leaf,
                const JPH::Shape& unrounded, JPH::ShapeCastResult& hit);

}  // namespace keel::jolt
