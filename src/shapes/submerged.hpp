// Measures the part of a solid that is inside a box of water.
#pragma once

#include <Eigen/Core>
#include <limits>
#include <span>

#include "keel/shapes.hpp"

namespace keel::detail {

/// The integrals of 1, of `p` and of `p * pᵀ` over a length, an area or a volume.
struct Moments {
  /// Adds a segment, a triangle or a tetrahedron of the given size.
  void addSimplex(std::span<const Eigen::Vector3d> corners, double itsSize);
  void add(const Moments& other, double weight);

  /// Returns the same integrals in a frame where this one is turned by `turn` and then at `origin`.
  Moments placed(const Eigen::Matrix3d& turn, const Eigen::Vector3d& origin) const;

  Eigen::Vector3d center() const { return first / size; }

  double size{};
  Eigen::Vector3d first{Eigen::Vector3d::Zero()};
  Eigen::Matrix3d second{Eigen::Matrix3d::Zero()};
};

/// A box in its own frame, where Y is up. A side may be infinitely far.
struct WaterBox {
  Eigen::Vector3d low, high;
  bool planar{};
  Eigen::Matrix3d axes{Eigen::Matrix3d::Identity()};  ///< In a frame that all boxes share.
};

struct Submerged {
  Moments solid;
  Moments waterline;  ///< The section that the top of the box cuts.
  double lowest{std::numeric_limits<double>::infinity()};  ///< The least Y of the solid in the box.
  double whole{};                                          ///< The volume of all, wet or dry.
};

/// Adds a canonical solid, whose frame is `turn` and `origin` within the box's. No point of it is
/// farther than `reach` from that origin. What is also inside one of `others` is left out. All the
/// boxes' frames have one origin.
void addSubmerged(const Shape& geometry, double reach, const Eigen::Matrix3d& turn,
                  const Eigen::Vector3d& origin, const WaterBox& box,
                  std::span<const WaterBox> others, Submerged& sum);

}  // namespace keel::detail
