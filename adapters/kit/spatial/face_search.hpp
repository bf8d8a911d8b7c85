// Chooses the face of a convex solid that gives `SolverHit::surfaceNormal`. On an edge or a corner
// it is the face that opposes the query most, of those that face along the hit's normal at all.
#pragma once

#include <cmath>

#include "kit/spatial/vector3.hpp"

namespace keel::kit {

/// Everything is in the solid's own frame.
class FaceSearch {
 public:
  /// `outward` is the hit's normal and `direction` is the query's. A face counts if `point` lies no
  /// deeper behind it than `tolerance`.
  FaceSearch(Vec3f point, Vec3f outward, Vec3f direction, float tolerance)
      : point_(point), outward_(outward), direction_(direction), tolerance_(tolerance) {}

  /// The normal of the best face so far, or zero if none counts.
  Vec3f best() const { return best_; }

  /// Offers the face that lies in the plane `dot(x, normal) + offset = 0`.
  void offer(Vec3f normal, float offset) {
    constexpr float kLeastFacing = 1e-3F;
    const float facing = dot(normal, outward_);
    if (facing < kLeastFacing || dot(point_, normal) + offset < -tolerance_) return;

    // Between faces that oppose the query equally, the one nearer to the hit's normal wins.
    const float score = kLeastFacing * facing - dot(normal, direction_);
    if (score <= bestScore_) return;
    best_ = normal;
    bestScore_ = score;
  }

  void offerBox(Vec3f half) {
    offer({std::copysign(1.0F, point_.x), 0, 0}, -half.x);
    offer({0, std::copysign(1.0F, point_.y), 0}, -half.y);
    offer({0, 0, std::copysign(1.0F, point_.z)}, -half.z);
  }

  /// Offers a cylinder or a cone about the Y axis. An apex counts as a small flat top.
  void offerCone(float bottom, float top, float bottomRadius, float topRadius) {
    const Vec3f out = normalizedOr({point_.x, 0, point_.z}, kAxisX);
    const Vec3f side =
        normalizedOr(out * (top - bottom) + kAxisY * (bottomRadius - topRadius), out);
    offer(kAxisY, -top);
    offer(-kAxisY, bottom);
    offer(side, -dot(side, out * bottomRadius + kAxisY * bottom));
  }

 private:
  Vec3f point_, outward_, direction_;
  float tolerance_;
  Vec3f best_;
  float bestScore_{-kInfinity};
};

}  // namespace keel::kit
