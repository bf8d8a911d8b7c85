// Corrects Jolt's removal of the hits on a mesh's inner edges, from before it and from after it.
#pragma once

#include <utility>

#include "jolt/bodies/bodies.hpp"
#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// Jolt 5.5 removes the hits on inner edges, except those that tilt by less than a degree. Each of
/// those pushes a rolling ball away from its edge, by 5 cm over 20 m. A shape that touches at a
/// single point does so only once in each direction, so of such hits only the deepest is passed on.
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

/// Gives the faces of a mirrored mesh the winding of their solid side. Jolt 5.5 leaves them wound
/// the other way, so it takes their hits for hits on inner edges and drops those that a body needs.
class FaceRewinder final : public JPH::CollideShapeCollector {
 public:
  explicit FaceRewinder(JPH::CollideShapeCollector& next) : next_(next) {}

  void AddHit(const JPH::CollideShapeResult& hit) override {
    const auto& face = hit.mShape2Face;
    if (face.size() != 3) return next_.AddHit(hit);
    const JPH::Vec3 normal = (face[1] - face[0]).Cross(face[2] - face[0]);
    if (normal.Dot(hit.mPenetrationAxis) <= normal.Length() * hit.mPenetrationAxis.Length() / 2)
      return next_.AddHit(hit);
    JPH::CollideShapeResult rewound = hit;
    std::swap(rewound.mShape2Face[1], rewound.mShape2Face[2]);
    next_.AddHit(rewound);
  }

 private:
  JPH::CollideShapeCollector& next_;
};

}  // namespace keel::jolt
