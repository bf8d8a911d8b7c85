// Corrects Jolt's removal of the hits on a mesh's inner edges, from before it and from after it.
#pragma once

#include <cfloat>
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

/// Corrects a hit that seems to push a body in through the back of a triangle. Jolt 5.5 would drop
/// it, or push the body through the ground. It has two causes. Jolt leaves the faces of a mirrored
/// mesh wound the wrong way. And for a body of a few centimetres, its search may end on the far
/// side.
class BackFaceFixer final : public JPH::CollideShapeCollector {
 public:
  struct Side {
    const JPH::Shape& shape;
    JPH::Mat44 place;
  };

  BackFaceFixer(const Side& body, const Side& surface, JPH::CollideShapeCollector& next)
      : body_(body), surface_(surface), next_(next) {}

  void AddHit(const JPH::CollideShapeResult& hit) override {
    const auto& face = hit.mShape2Face;
    if (face.size() != 3) return next_.AddHit(hit);
    const JPH::Vec3 wound = (face[1] - face[0]).Cross(face[2] - face[0]);
    if (wound.Dot(hit.mPenetrationAxis) <= wound.Length() * hit.mPenetrationAxis.Length() / 2)
      return next_.AddHit(hit);
    JPH::CollideShapeResult fixed = hit;
    const JPH::Vec3 normal = surface_.place.Multiply3x3(surface_.shape.GetSurfaceNormal(
        hit.mSubShapeID2, surface_.place.InversedRotationTranslation() * face[0]));
    if (normal.Dot(wound) < 0) {
      std::swap(fixed.mShape2Face[1], fixed.mShape2Face[2]);
    } else if (!pressOnFace(normal, fixed)) {
      return;
    }
    next_.AddHit(fixed);
  }

 private:
  // Returns false if no part of the body's lowest face is over the triangle.
  bool pressOnFace(JPH::Vec3Arg normal, JPH::CollideShapeResult& hit) const {
    constexpr float kNear = 0.02F;
    hit.mShape1Face.clear();
    body_.shape.GetSupportingFace(hit.mSubShapeID1, body_.place.Multiply3x3Transposed(normal),
                                  JPH::Vec3::sOne(), body_.place, hit.mShape1Face);
    const JPH::Vec3 none = JPH::Vec3::sReplicate(FLT_MAX);
    JPH::ContactPoints on1;
    JPH::ContactPoints on2;
    JPH::ManifoldBetweenTwoFaces(none, none, -normal, kNear, hit.mShape1Face, hit.mShape2Face, on1,
                                 on2 JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
    if (on1[0] == none) return false;
    hit.mContactPointOn1 = on1[0];
    hit.mContactPointOn2 = on2[0];
    hit.mPenetrationAxis = -normal;
    hit.mPenetrationDepth = (on2[0] - on1[0]).Dot(normal);
    return true;
  }

  Side body_, surface_;
  JPH::CollideShapeCollector& next_;
};

}  // namespace keel::jolt
