#include "jolt/step/manifold_filters.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace keel::jolt {
namespace {

// Returns whether a face is a side of two points that stops short of the deepest point, which is
// the furthest along `axis`.
bool fallsShort(const JPH::CollideShapeResult::Face& face, JPH::Vec3Arg deepest,
                JPH::Vec3Arg axis) {
  constexpr float kUnnoticed = 2e-4F;
  return face.size() == 2 && std::min((deepest - face[0]).Dot(axis),
                                      (deepest - face[1]).Dot(axis)) > kUnnoticed * axis.Length();
}

}  // namespace

void CapsuleSideFixer::AddHit(const JPH::CollideShapeResult& hit) {
  const bool first = fallsShort(hit.mShape1Face, hit.mContactPointOn1, hit.mPenetrationAxis);
  const bool second = fallsShort(hit.mShape2Face, hit.mContactPointOn2, -hit.mPenetrationAxis);
  if (!first && !second) return next_.AddHit(hit);
  JPH::CollideShapeResult fixed = hit;
  if (first) fixed.mShape1Face.clear();
  if (second) fixed.mShape2Face.clear();
  next_.AddHit(fixed);
}

void CornerKeeper::note(const JPH::CollideShapeResult& hit) {
  constexpr float kSteepest = 0.5F;  // a cosine
  const auto& triangle = hit.mShape2Face;
  if (triangle.size() != 3 || hit.mShape1Face.empty()) return;
  const JPH::Vec3 normal =
      (triangle[1] - triangle[0]).Cross(triangle[2] - triangle[0]).NormalizedOr(JPH::Vec3::sZero());
  if (-normal.Dot(hit.mPenetrationAxis) < kSteepest * hit.mPenetrationAxis.Length()) return;
  Corners found{{},
                {triangle[0], triangle[1], triangle[2]},
                normal,
                hit.mSubShapeID1,
                hit.mSubShapeID2,
                hit.mBodyID2};
  for (const JPH::Vec3 point : hit.mShape1Face) {
    const float gap = normal.Dot(point - triangle[0]);
    const auto isWithin = [&](JPH::uint from) {
      return (triangle[(from + 1) % 3] - triangle[from])
                 .Cross(point - triangle[from])
                 .Dot(normal) >= 0;
    };
    if (gap <= maxSeparation_ && -gap <= std::max(hit.mPenetrationDepth, 0.0F) + maxSeparation_ &&
        isWithin(0) && isWithin(1) && isWithin(2) && found.points.size() < found.points.capacity())
      found.points.push_back(point);
  }
  if (!found.points.empty() && corners_.size() < corners_.capacity()) corners_.push_back(found);
}

void CornerKeeper::AddHit(const JPH::CollideShapeResult& hit) {
  const auto isOfHit = [&hit](const Corners& corners) {
    return corners.piece1 == hit.mSubShapeID1 && corners.piece2 == hit.mSubShapeID2;
  };
  const Corners* kept = std::remove_if(corners_.begin(), corners_.end(), isOfHit);
  corners_.resize(static_cast<JPH::uint>(kept - corners_.begin()));
  next_.AddHit(hit);
}

// A triangle gets one hit, since Jolt tells contacts apart by their pieces.
void CornerKeeper::flush() {
  for (const Corners& corners : corners_) {
    const JPH::Vec3 first = corners.points[0];
    const float gap = corners.normal.Dot(first - corners.triangle[0]);
    JPH::CollideShapeResult hit(first, first - corners.normal * gap, -corners.normal, -gap,
                                corners.piece1, corners.piece2, corners.body2);
    for (const JPH::Vec3 point : corners.points) hit.mShape1Face.push_back(point);
    for (const JPH::Vec3 point : corners.triangle) hit.mShape2Face.push_back(point);
    next_.AddHit(hit);
  }
}

void PatchReducer::AddHit(const JPH::CollideShapeResult& hit) {
  if (!merges_) return next_.AddHit(hit);
  const float sameWay = JPH::PhysicsSettings().mContactNormalCosMaxDeltaRotation;
  const JPH::Vec3 axis = hit.mPenetrationAxis.Normalized();
  auto* patch = std::find_if(patches_.begin(), patches_.end(), [&](const Patch& each) {
    return each.firstAxis.Dot(axis) >= sameWay;
  });
  if (patch == patches_.end()) {
    if (patches_.size() == patches_.capacity()) return next_.AddHit(hit);
    patches_.push_back(
        {hit.mSubShapeID1, hit.mSubShapeID2, hit.mBodyID2, axis, JPH::Vec3::sZero(), {}, {}});
  }
  patch->summedAxis += axis;
  JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                               maxSeparation_, hit.mShape1Face, hit.mShape2Face, patch->on1,
                               patch->on2 JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
  if (patch->on1.size() > patch->on1.capacity() / 2) reduce(*patch);
}

// It takes the deepest point, and then each time the one that is furthest from those it has. A gap
// counts against a point, so one that touches is taken unless it adds next to nothing.
void PatchReducer::reduce(Patch& patch) {
  constexpr JPH::uint kKept = 4;
  constexpr float kTouching = 0.001F;
  const JPH::Vec3 axis = patch.summedAxis.Normalized();
  const auto gapOf = [&](JPH::uint at) { return (patch.on2[at] - patch.on1[at]).Dot(axis); };
  const auto worthOf = [&](JPH::uint at, JPH::uint taken) {
    if (taken == 0) return -gapOf(at);
    const auto arm = [&](JPH::uint from) { return patch.on1[at] - patch.on1[from]; };
    float reach = arm(0).Length();
    if (taken > 1) {
      // How far it is outside the line or the triangle of those before.
      const float winding =
          taken == 2 ? 0
                     : (patch.on1[1] - patch.on1[0]).Cross(patch.on1[2] - patch.on1[0]).Dot(axis);
      reach = 0;
      for (JPH::uint from = 0; from < taken; ++from) {
        const JPH::Vec3 edge =
            (patch.on1[(from + 1) % taken] - patch.on1[from]).NormalizedOr(JPH::Vec3::sZero());
        reach = std::max(reach, arm(from).Cross(edge).Dot(axis) * (winding < 0 ? -1.0F : 1.0F));
      }
    }
    const float gap = std::max(gapOf(at) / kTouching, 0.0F);
    return reach / (1 + gap * gap);
  };
  if (patch.on1.size() <= kKept) return;
  for (JPH::uint taken = 0; taken < kKept; ++taken) {
    JPH::uint best = taken;
    float most = worthOf(best, taken);
    for (JPH::uint at = taken + 1; at < patch.on1.size(); ++at) {
      const float worth = worthOf(at, taken);
      if (worth > most) best = at;
      most = std::max(most, worth);
    }
    std::swap(patch.on1[taken], patch.on1[best]);
    std::swap(patch.on2[taken], patch.on2[best]);
  }
  patch.on1.resize(kKept);
  patch.on2.resize(kKept);
}

// A hit with no faces is one point to Jolt.
void PatchReducer::flush() {
  for (Patch& patch : patches_) {
    reduce(patch);
    const JPH::Vec3 axis = patch.summedAxis.Normalized();
    for (JPH::uint at = 0; at < patch.on1.size(); ++at) {
      next_.AddHit({patch.on1[at], patch.on2[at], axis, (patch.on1[at] - patch.on2[at]).Dot(axis),
                    patch.piece1, patch.piece2, patch.body2});
    }
  }
}

}  // namespace keel::jolt
