// An incremental solver, as in R. Seidel, "Small-dimensional linear programming and convex hulls
// made easy" (1991): if the best answer so far violates the next bound, the new best lies on that
// bound's plane, which is the same problem with one dimension fewer.
//
// This method is exact. Clipping against one plane after another is not, and in an acute corner
// that shows as jitter.
#include "math/half_spaces.hpp"

#include <algorithm>
#include <cmath>

#include "math/bounds.hpp"

namespace keel::detail {
namespace {

// Two directions count as parallel if the squared sine of their angle is below this.
constexpr float kLeastSquaredSine = 1e-7F;

float violation(const HalfSpace& bound, Vec3 v) { return bound.least - dot(v, bound.normal); }

// Whether `v` lies outside the half space by more than rounding error.
bool violates(const HalfSpace& bound, Vec3 v) {
  const Vec3 size = absolute(v);
  return violation(bound, v) > 1e-7F + 1e-6F * (size.x + size.y + size.z);
}

// Returns the point of a line that is closest to `nearest` and within all bounds, if any. The line
// passes through `nearest` in the direction `along`.
std::optional<Vec3> onLine(std::span<const HalfSpace> bounds, Vec3 nearest, Vec3 along) {
  float low = -kInfinity;
  float high = kInfinity;
  for (const HalfSpace& bound : bounds) {
    const float slope = dot(along, bound.normal);
    if (slope * slope < kLeastSquaredSine) {
      if (violates(bound, nearest)) return {};
    } else if (slope > 0) {
      low = std::max(low, violation(bound, nearest) / slope);
    } else {
      high = std::min(high, violation(bound, nearest) / slope);
    }
  }
  if (low > high) return {};
  return nearest + along * std::clamp(0.0F, low, high);
}

std::optional<Vec3> onPlane(std::span<const HalfSpace> bounds, const HalfSpace& plane,
                            Vec3 wanted) {
  const Vec3 nearest = wanted + plane.normal * violation(plane, wanted);
  std::optional<Vec3> best = nearest;
  for (std::size_t index = 0; best && index < bounds.size(); ++index) {
    const HalfSpace& bound = bounds[index];
    if (!violates(bound, *best)) continue;
    const Vec3 along = cross(plane.normal, bound.normal);
    const float sineSquared = lengthSquared(along);
    if (sineSquared >= kLeastSquaredSine) {
      const Vec3 across = cross(along, plane.normal) * (violation(bound, nearest) / sineSquared);
      best = onLine(bounds.first(index), nearest + across, along / std::sqrt(sineSquared));
    } else if (dot(plane.normal, bound.normal) < 0) {
      best.reset();
    }
  }
  return best;
}

}  // namespace

std::optional<Vec3> nearestWithin(std::span<const HalfSpace> bounds, Vec3 wanted) {
  std::optional<Vec3> best = wanted;
  for (std::size_t index = 0; best && index < bounds.size(); ++index) {
    if (violates(bounds[index], *best)) best = onPlane(bounds.first(index), bounds[index], wanted);
  }
  return best;
}

}  // namespace keel::detail
