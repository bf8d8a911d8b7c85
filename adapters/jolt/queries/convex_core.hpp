// Jolt's convex shapes as the kit's search for a gap takes them.
#pragma once

#include <optional>

#include "jolt/common/convert.hpp"
#include "kit/spatial/gap.hpp"

namespace keel::jolt {

/// A convex shape without its rounding.
class ConvexCore {
 public:
  explicit ConvexCore(const JPH::Shape& shape)
      : support_(*static_cast<const JPH::ConvexShape&>(shape).GetSupportFunction(
            JPH::ConvexShape::ESupportMode::ExcludeConvexRadius, buffer_, JPH::Vec3::sOne())) {}

  const JPH::ConvexShape::Support& support() const { return support_; }
  float radius() const { return support_.GetConvexRadius(); }

 private:
  JPH::ConvexShape::SupportBuffer buffer_;
  const JPH::ConvexShape::Support& support_;
};

template <class A, class B>
std::optional<kit::Gap> gapBetween(const A& a, const B& b, float reach) {
  static_assert(kit::kTouchingGap == JPH::cDefaultCollisionTolerance);
  const auto supportOf = [](const auto& shape) {
    return [&shape](kit::Vec3f direction) { return toKit(shape.GetSupport(toJolt(direction))); };
  };
  return kit::gapBetween(supportOf(a), supportOf(b), reach);
}

}  // namespace keel::jolt
