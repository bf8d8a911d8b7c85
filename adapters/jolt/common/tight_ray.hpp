// A test of a ray against triangles that lets none through between two that share an edge.
//
// Jolt 5.5 tests each triangle by its own edges, which round differently. Here the corners are
// first projected along the ray, so both triangles judge their edge by the same product: S. Woop
// and others, "Watertight ray/triangle intersection" (2013).
#pragma once

#include <algorithm>
#include <cfloat>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

class TightRay {
 public:
  explicit TightRay(const JPH::RayCast& ray)
      : ray_(ray),
        across_(ray.mDirection.NormalizedOr(JPH::Vec3::sAxisX()).GetNormalizedPerpendicular()),
        over_(ray.mDirection.NormalizedOr(JPH::Vec3::sAxisX()).Cross(across_)) {}

  /// Returns the fraction of the ray at which it meets a triangle, or `FLT_MAX`.
  float fractionTo(JPH::Vec3Arg a, JPH::Vec3Arg b, JPH::Vec3Arg c, bool hitsBacks = false) const {
    const Point p = project(a);
    const Point q = project(b);
    const Point r = project(c);
    const auto [least, most] = std::minmax({turn(p, q), turn(q, r), turn(r, p)});
    if (least < 0 && most > 0) return FLT_MAX;
    const JPH::Vec3 normal = (b - a).Cross(c - a);
    const float slope = normal.Dot(ray_.mDirection);
    if (least == most && least == 0) return FLT_MAX;
    if (slope == 0 || (slope > 0 && !hitsBacks)) return FLT_MAX;
    const float fraction = normal.Dot(a - ray_.mOrigin) / slope;
    return fraction >= 0 ? fraction : FLT_MAX;
  }

 private:
  struct Point {
    double x, y;
  };

  Point project(JPH::Vec3Arg corner) const {
    const JPH::Vec3 arm = corner - ray_.mOrigin;
    return {arm.Dot(across_), arm.Dot(over_)};
  }

  static double turn(Point from, Point to) { return from.x * to.y - from.y * to.x; }

  JPH::RayCast ray_;
  JPH::Vec3 across_, over_;
};

}  // namespace keel::jolt
