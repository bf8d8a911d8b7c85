#include "jolt/bodies/exact_hull.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <new>

#include "keel/solver/memory.hpp"

namespace keel::jolt {
namespace {

using Builder = JPH::ConvexHullBuilder;

// Keel never scales a hull, so the `scale` of each method is 1.
class ExactHull final : public JPH::ConvexShape {
 public:
  // The builder worked on `unit`, which is the hull moved from `middle` and shrunk by `size`.
  ExactHull(const Builder& builder, const JPH::Array<JPH::Vec3>& unit, JPH::Vec3Arg middle,
            float size)
      : ConvexShape(kExactHull) {
    JPH::Vec3 unitCenter;
    builder.GetCenterOfMassAndVolume(unitCenter, volume_);
    center_ = middle + unitCenter * size;
    volume_ *= size * size * size;

    for (const JPH::Vec3 point : unit) {
      points_.push_back((point - unitCenter) * size);
      bounds_.Encapsulate(points_.back());
    }
    for (const Builder::Face* face : builder.GetFaces()) {
      planes_.push_back(JPH::Plane::sFromPointAndNormal((face->mCentroid - unitCenter) * size,
                                                        face->mNormal.Normalized()));
      innerRadius_ = std::min(innerRadius_, -planes_.back().GetConstant());
      const Builder::Edge* edge = face->mFirstEdge;
      do {
        corners_.push_back(static_cast<std::size_t>(edge->mStartIdx));
        edge = edge->mNextEdge;
      } while (edge != face->mFirstEdge);
      firstCorner_.push_back(corners_.size());
    }
  }

  std::span<const JPH::Plane> planes() const { return planes_; }

  JPH::Vec3 GetCenterOfMass() const override { return center_; }
  JPH::AABox GetLocalBounds() const override { return bounds_; }
  float GetInnerRadius() const override { return innerRadius_; }
  float GetVolume() const override { return volume_; }
  Stats GetStats() const override { return {sizeof(*this), 0}; }

  // Jolt reads only the mass, to place a compound's centre. A body's inertia comes from the core.
  JPH::MassProperties GetMassProperties() const override {
    return {.mMass = volume_ * GetDensity(), .mInertia = JPH::Mat44::sIdentity()};
  }

  JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID& /*piece*/, JPH::Vec3Arg point) const override {
    const auto distance = [&](const JPH::Plane& plane) { return plane.SignedDistance(point); };
    return std::ranges::max_element(planes_, {}, distance)->GetNormal();
  }

  void GetSupportingFace(const JPH::SubShapeID& /*piece*/, JPH::Vec3Arg direction,
                         JPH::Vec3Arg /*scale*/, JPH::Mat44Arg transform,
                         SupportingFace& corners) const override {
    const auto facing = [&](const JPH::Plane& plane) { return plane.GetNormal().Dot(direction); };
    const auto face =
        static_cast<std::size_t>(std::ranges::min_element(planes_, {}, facing) - planes_.begin());

    // Clipping against another face can double the corners.
    constexpr std::size_t kMost = SupportingFace::Capacity / 2;
    const std::size_t count = firstCorner_[face + 1] - firstCorner_[face];
    const std::size_t kept = std::min(count, kMost);
    for (std::size_t i = 0; i < kept; ++i) {
      corners.push_back(transform * points_[corners_[firstCorner_[face] + i * count / kept]]);
    }
  }

  const Support* GetSupportFunction(ESupportMode /*mode*/, SupportBuffer& buffer,
                                    JPH::Vec3Arg /*scale*/) const override {
    return new (&buffer) Furthest(points_);
  }

  void CollideSoftBodyVertices(JPH::Mat44Arg /*transform*/, JPH::Vec3Arg /*scale*/,
                               const JPH::CollideSoftBodyVertexIterator& /*vertices*/,
                               JPH::uint /*count*/, int /*index*/) const override {}

#ifdef JPH_DEBUG_RENDERER
  void Draw(JPH::DebugRenderer* /*renderer*/, JPH::RMat44Arg /*transform*/, JPH::Vec3Arg /*scale*/,
            JPH::ColorArg /*color*/, bool /*materialColors*/, bool /*wireframe*/) const override {}
#endif

 private:
  class Furthest final : public Support {
   public:
    explicit Furthest(std::span<const JPH::Vec3> points) : points_(points) {}

    JPH::Vec3 GetSupport(JPH::Vec3Arg direction) const override {
      return std::ranges::max(points_, {},
                              [&](JPH::Vec3Arg point) { return point.Dot(direction); });
    }
    float GetConvexRadius() const override { return 0; }

   private:
    std::span<const JPH::Vec3> points_;
  };

  JPH::Vec3 center_;
  JPH::AABox bounds_;
  float volume_{};
  float innerRadius_{std::numeric_limits<float>::max()};
  detail::Vector<JPH::Vec3> points_;
  detail::Vector<JPH::Plane> planes_;
  detail::Vector<std::size_t> corners_;  // indices into points_, face by face

  // Where each face starts in corners_, and the end of the last.
  detail::Vector<std::size_t> firstCorner_{0};
};

}  // namespace

JPH::Shape::ShapeResult makeExactHull(const JPH::Array<JPH::Vec3>& points) {
  // The builder's smallest face has a fixed area, so it is given every hull at the same size.
  constexpr float kBuiltSize = 64;
  JPH::AABox bounds;
  for (const JPH::Vec3 point : points) bounds.Encapsulate(point);
  const float size = bounds.GetSize().ReduceMax() / kBuiltSize;
  JPH::Array<JPH::Vec3> unit;
  for (const JPH::Vec3 point : points) unit.push_back((point - bounds.GetCenter()) / size);

  Builder builder(unit);
  const char* error = "it has no volume";
  JPH::Shape::ShapeResult result;
  if (builder.Initialize(std::numeric_limits<int>::max(), kHullTolerance * kBuiltSize, error) ==
      Builder::EResult::Success) {
    result.Set(new ExactHull(builder, unit, bounds.GetCenter(), size));
  } else {
    result.SetError(error);
  }
  return result;
}

std::span<const JPH::Plane> planesOfExactHull(const JPH::Shape& hull) {
  return static_cast<const ExactHull&>(hull).planes();
}

}  // namespace keel::jolt
