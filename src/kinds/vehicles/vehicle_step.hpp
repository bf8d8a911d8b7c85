// What the parts of one vehicle's step share. Everything is in SI units and world space.
#pragma once

#include "kinds/vehicles/records.hpp"

namespace keel::detail {

/// What one wheel has under it.
struct Footing {
  Vec3 axle{};                     ///< Points to the right.
  const ColliderRecord* ground{};  ///< Null if nothing is within the wheel's reach in this step.
  std::uint32_t piece{};
  float offset{};  ///< Where along the suspension the wheel would touch. It may be past its travel.
  Vec3 normal{};
  bool onEdge{};
};

struct VehicleStep {
  const World& world;
  const VehicleSpec& spec;
  const BodyRecord& chassis;
  VehicleMotion& motion;

  float dt{};
  Pose pose{};
  Vec3 center{}, linear{}, angular{};  ///< As the step begins.
  Vec3 up{}, forward{};
  Vec3 gravity{};  ///< With the chassis's scale.

  /// The gravity that defaults are sized for, which is at least the Earth's.
  float designGravity{};

  Vec3 velocityAt(Vec3 point) const { return linear + cross(angular, point - center); }

  /// Returns the acceleration, over gravity, that would tip the vehicle over its outermost wheels
  /// in a direction of the chassis's frame. It is infinite if the wheels are not spread that way.
  float tippingTowards(Vec3 direction) const;
};

}  // namespace keel::detail
