// Corrects the points that Jolt would make of a pair's hits.
#pragma once

#include <array>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// Jolt 5.5 takes a capsule to lie on its side if its two ends are within 2 cm of the same height,
/// and then touches it along that side. A short one that stands up is so held by its waist, and
/// sinks. This touches it at its deepest point instead.
class CapsuleSideFixer final : public JPH::CollideShapeCollector {
 public:
  explicit CapsuleSideFixer(JPH::CollideShapeCollector& next) : next_(next) {}

  void AddHit(const JPH::CollideShapeResult& hit) override;

 private:
  JPH::CollideShapeCollector& next_;
};

/// Jolt 5.5 drops a hit whose nearest feature is an inner edge of a mesh. But a corner of the body
/// may have gone into that triangle's face as well, and would then bear on nothing. This sees the
/// hits before and after that removal, and passes on such corners of the ones that were dropped.
class CornerKeeper final : public JPH::CollideShapeCollector {
 public:
  CornerKeeper(float maxSeparation, JPH::CollideShapeCollector& next)
      : maxSeparation_(maxSeparation), next_(next) {}

  /// Call this with each hit before the removal.
  void note(const JPH::CollideShapeResult& hit);
  void AddHit(const JPH::CollideShapeResult& hit) override;

  /// Call this after the last hit.
  void flush();

 private:
  // The corners that are in one triangle.
  struct Corners {
    JPH::StaticArray<JPH::Vec3, 4> points;
    std::array<JPH::Vec3, 3> triangle;
    JPH::Vec3 normal;
    JPH::SubShapeID piece1, piece2;
    JPH::BodyID body2;
  };

  float maxSeparation_;
  JPH::CollideShapeCollector& next_;
  JPH::StaticArray<Corners, 32> corners_;
};

/// Jolt 5.5 joins the hits on neighbouring triangles into a patch, and keeps four of its points. It
/// favours those whose gap is large, whether that is an overlap or not. On uneven ground it so
/// drops points that bear the body, which then rocks for ever. This passes on only the four that
/// should be kept.
class PatchReducer final : public JPH::CollideShapeCollector {
 public:
  /// Unless the bodies `merge` their hits, Jolt makes no patches, and each hit is passed on whole.
  PatchReducer(float maxSeparation, bool merges, JPH::CollideShapeCollector& next)
      : maxSeparation_(maxSeparation), merges_(merges), next_(next) {}

  void AddHit(const JPH::CollideShapeResult& hit) override;

  /// Call this after the last hit.
  void flush();

 private:
  struct Patch {
    JPH::SubShapeID piece1, piece2;
    JPH::BodyID body2;
    JPH::Vec3 firstAxis, summedAxis;
    JPH::ContactPoints on1, on2;
  };

  static void reduce(Patch& patch);

  float maxSeparation_;
  bool merges_;
  JPH::CollideShapeCollector& next_;
  JPH::StaticArray<Patch, 8> patches_;
};

}  // namespace keel::jolt
