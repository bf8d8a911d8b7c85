// Keeps a round body from being steered by the edges of a flat mesh.
//
// Jolt 5.5 removes the hits on inner edges, except those that tilt by less than a degree. Each of
// those pushes a rolling ball away from its edge, by 5 cm over 20 m. A shape that touches at a
// single point does so only once in each direction, so of such hits only the deepest is passed on.
#pragma once

#include "jolt/bodies/bodies.hpp"
#include "jolt/common/solver.hpp"

namespace keel::jolt {

class InternalEdgeFilter final : public JPH::CollideShapeCollector {
 public:
  /// `surface` is the second body of each hit.
  InternalEdgeFilter(const Bodies& bodies, const JPH::Body& surface,
                     JPH::CollideShapeCollector& next)
      : bodies_(bodies), surface_(surface), next_(next) {}

  void AddHit(const JPH::CollideShapeResult& hit) override {
    if (!hit.mShape1Face.empty()) return next_.AddHit(hit);
    for (JPH::CollideShapeResult& other : held_) {
      if (!isSameTouch(hit, other)) continue;
      if (hit.mPenetrationDepth > other.mPenetrationDepth) other = hit;
      return;
    }
    if (held_.size() == held_.capacity()) return next_.AddHit(hit);
    held_.push_back(hit);
  }

  /// Passes on the hits that were held back. Call this after the last hit.
  void flush() {
    for (const JPH::CollideShapeResult& hit : held_) next_.AddHit(hit);
  }

 private:
  bool isSameTouch(const JPH::CollideShapeResult& x, const JPH::CollideShapeResult& y) const {
    constexpr float kCosTwoDegrees = 0.99939F;
    return x.mSubShapeID1 == y.mSubShapeID1 &&
           x.mPenetrationAxis.Normalized().Dot(y.mPenetrationAxis.Normalized()) > kCosTwoDegrees &&
           bodies_.colliderAt(surface_, x.mSubShapeID2) ==
               bodies_.colliderAt(surface_, y.mSubShapeID2);
  }

  const Bodies& bodies_;
  const JPH::Body& surface_;
  JPH::CollideShapeCollector& next_;
  JPH::StaticArray<JPH::CollideShapeResult, 8> held_;
};

}  // namespace keel::jolt
