// Prepares the primitives, which a few sizes describe. Nothing here allocates unless it fails.
#include <algorithm>
#include <cmath>
#include <limits>

#include "keel/limits.hpp"
#include "shapes/preparation.hpp"

namespace keel::detail {
namespace {

constexpr Quat kUpsideDown{1, 0, 0, 0};

// Checks a half extent or radius, and scales it in place to metres.
bool checkAndScale(const char* name, float& half, float factor, const Preparation& job) {
  const float toSi = std::abs(factor);
  const float least = job.rules.smallestFeature / 2;
  if (half > 0 && half * toSi < least) {
    return job.check.invalid(
        name, "is {}; {}it must be at least {:g}, half of the solver's smallest feature", half,
        toSi == job.rules.metersPerLength ? "" : "at this scale ", least / toSi);
  }
  if (!job.check.number(name, half, {least, limits::kMaxSize}, toSi)) return false;
  half *= toSi;
  return true;
}

template <class Round>
bool scaleRound(Round& round, const Preparation& job) {
  return checkAndScale("radius", round.radius, job.factor.x, job) &&
         checkAndScale("halfHeight", round.halfHeight, job.factor.y, job);
}

bool scaleXy(Vec3& half, const Preparation& job) {
  return checkAndScale("halfExtents.x", half.x, job.factor.x, job) &&
         checkAndScale("halfExtents.y", half.y, job.factor.y, job);
}

PreparedShape centered(const Shape& geometry, Vec3 half, Quat turn = {}) {
  const float least = std::min({half.x, half.y, half.z > 0 ? half.z : half.x});
  return {{geometry}, turn, {-half, half}, geometry.type() == ShapeType::Cone ? least / 2 : least};
}

Prepared prepareBall(float radius, const Preparation& job) {
  if (!checkAndScale("radius", radius, job.factor.x, job)) return std::nullopt;
  if (job.check.planar()) return centered(Circle{radius}, {radius, radius});
  return centered(Sphere{radius}, {radius, radius, radius});
}

}  // namespace

Prepared prepare(const Circle& circle, const Preparation& job) {
  return prepareBall(circle.radius, job);
}

Prepared prepare(const Sphere& sphere, const Preparation& job) {
  return prepareBall(sphere.radius, job);
}

Prepared prepare(const Rectangle& rectangle, const Preparation& job) {
  Vec3 half{rectangle.halfExtents.x, rectangle.halfExtents.y};
  if (!scaleXy(half, job) || !job.check.number("halfExtents.z", rectangle.halfExtents.z,
                                               within(std::numeric_limits<float>::max())))
    return std::nullopt;
  return centered(Rectangle{half}, half);
}

Prepared prepare(const Box& box, const Preparation& job) {
  Vec3 half = box.halfExtents;
  if (!scaleXy(half, job) || !checkAndScale("halfExtents.z", half.z, job.factor.z, job)) {
    return std::nullopt;
  }
  return centered(Box{half}, half);
}

Prepared prepare(const Capsule& capsule, const Preparation& job) {
  const float toSi = std::abs(job.factor.y);
  if (!job.check.number("halfHeight", capsule.halfHeight, nonNegative(limits::kMaxSize), toSi)) {
    return std::nullopt;
  }

  // A capsule's straight part may shrink smoothly to nothing, so one that is too short gives a ball
  // and not an error.
  if (capsule.halfHeight * toSi < job.rules.smallestFeature / 2) {
    return prepareBall(capsule.radius, job);
  }
  Capsule sized = capsule;
  if (!scaleRound(sized, job)) return std::nullopt;
  const float depth = job.check.planar() ? 0 : sized.radius;
  return centered(sized, {sized.radius, sized.halfHeight + sized.radius, depth});
}

Prepared prepare(const Cylinder& cylinder, const Preparation& job) {
  Cylinder sized = cylinder;
  if (!scaleRound(sized, job)) return std::nullopt;
  return centered(sized, {sized.radius, sized.halfHeight, sized.radius});
}

Prepared prepare(const Cone& cone, const Preparation& job) {
  Cone sized = cone;
  if (!scaleRound(sized, job)) return std::nullopt;
  return centered(sized, {sized.radius, sized.halfHeight, sized.radius},
                  job.factor.y < 0 ? kUpsideDown : Quat{});
}

}  // namespace keel::detail
