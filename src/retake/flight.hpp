// A body's motion at steady velocities, in SI units.
#pragma once

#include <cmath>

#include "core/records.hpp"
#include "math/lengths.hpp"

namespace keel::detail {

struct Flight {
  Vec3 center() const { return pose * pivot; }
  Vec3 velocityAt(Vec3 point) const { return linear + cross(angular, point - center()); }
  bool moves() const { return linear != Vec3{} || angular != Vec3{}; }

  Pose after(float seconds) const {
    const Vec3 position = pose.position + linear * seconds;
    if (angular == Vec3{}) return {position, pose.rotation};
    const Quat turn = Quat::fromAxisAngle(angular, sizeOf(angular) * seconds);
    const Quat rotation = normalized(turn * pose.rotation);
    return {position + (pose.rotation * pivot - rotation * pivot), rotation};
  }

  Pose pose{};
  Vec3 pivot{};  ///< The point that it turns about, in its own frame.
  Vec3 linear{}, angular{};
};

/// A ball around a collider, and bounds on what its body's turning does to it within some time.
struct Sway {
  Sway(const ColliderSpec& collider, const Flight& flight, float seconds);

  Vec3 center;
  float radius;
  float orbit;  ///< How far the ball's centre can move.
  float swing;  ///< How far the collider's surface can advance in any direction.
};

inline Sway::Sway(const ColliderSpec& collider, const Flight& flight, float seconds) {
  const ShapeType type = collider.shape.solver.geometry.type();
  const bool isBall = type == ShapeType::Sphere || type == ShapeType::Circle;
  const Vec3 local = collider.offset * collider.shape.bounds.center();
  center = flight.pose * local;
  radius = isBall ? collider.shape.thickness : sizeOf(collider.shape.bounds.halfExtents());
  swing = orbit = std::min(sizeOf(flight.angular) * seconds, 2.0F) * sizeOf(local - flight.pivot);
  if (isBall || flight.angular == Vec3{}) return;

  Vec3 spin = flight.angular;
  if (type == ShapeType::Capsule || type == ShapeType::Cylinder || type == ShapeType::Cone)
    spin = cross(spin, flight.pose.rotation * collider.offset.rotation * Vec3{0, 1, 0});
  const float most = (isHollow(type) ? 2 : 1) * radius - collider.shape.thickness;
  swing += std::min(sizeOf(spin) * seconds * radius, most);
}

}  // namespace keel::detail
