// Measures how one body lies in one field of water, in SI units.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>

#include "kinds/fields/kind.hpp"
#include "shapes/submerged.hpp"

namespace keel::detail {

/// The moments have the world's axes, and are about the body's centre of mass.
struct Soaking {
  Moments solid, waterline;
  Eigen::Vector3d normal;  ///< The surface's.
  double depth{}, fraction{};
  WaterBox box;
};

/// Returns nothing if the body is dry at that pose, or the field is not water that acts on it.
/// What is in the boxes of `others`, from soakings at the same pose, counts as dry.
std::optional<Soaking> soakingOf(const World& world, const FieldDesc& field, const BodyRecord& body,
                                 const Pose& pose, std::span<const WaterBox> others = {});

Eigen::Matrix3d matrixOf(Quat rotation);
Vec3 narrowed(const Eigen::Vector3d& v);

}  // namespace keel::detail
