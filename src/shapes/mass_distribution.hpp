// A solid's mass distribution, in doubles and always about its own centre: sums about a distant
// origin would lose a small shape's inertia to cancellation.
#pragma once

#include <Eigen/Core>

#include "keel/math.hpp"
#include "keel/shapes.hpp"

namespace keel::detail {

struct MassDistribution {
  double mass{};
  Eigen::Vector3d center{Eigen::Vector3d::Zero()};

  /// The covariance: the mean of `r * rᵀ` over the mass, with `r` taken from `center`. A 2D shape
  /// has none in Z.
  Eigen::Matrix3d spread{Eigen::Matrix3d::Zero()};

  /// Merges `other` into this distribution.
  void add(const MassDistribution& other);
};

/// Returns the distribution of a canonical shape at a density of 1. A hollow shape has no mass.
MassDistribution distributionOf(const Shape& geometry, bool planar);

inline Eigen::Vector3d widen(Vec3 v) { return {v.x, v.y, v.z}; }

}  // namespace keel::detail
