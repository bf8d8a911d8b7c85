// A query's shape against one solid, where Jolt's own answers are too coarse.
#pragma once

#include "convert.hpp"
#include "leaf.hpp"
#include "solver.hpp"

namespace keel::jolt {

/// A query's shape, relative to the position of its origin.
struct Probe {
  Probe(const JPH::Shape& sharp, Quat rotation)
      : shape(static_cast<const JPH::ConvexShape&>(sharp)),
        place(JPH::Mat44::sRotation(toJolt(rotation)).PreTranslated(sharp.GetCenterOfMass())),
        bounds(sharp.GetWorldSpaceBounds(place, JPH::Vec3::sOne())) {}

  const JPH::ConvexShape& shape;
  JPH::Mat44 place;
  JPH::AABox bounds;
};

/// Whether the probe is within `margin` of a solid. It skips the costly search for their depth.
bool isNear(const Probe& probe, const JPH::Shape& solid, JPH::Mat44Arg place, float margin);

/// Where two shapes with no rounding meet, Jolt 5.5 gives its search's last direction but one,
/// which can be far from the normal. This corrects the axis and point of such a hit, which came
/// after `travelled`. `sharp` is the leaf's shape without its rounding. A hit on a triangle needs
/// its faces.
void mendHit(const Probe& probe, const Leaf& leaf, const JPH::Shape& sharp, JPH::Vec3Arg travelled,
             JPH::ShapeCastResult& hit);

}  // namespace keel::jolt
