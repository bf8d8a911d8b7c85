// Helpers shared by the bindings of a host's objects to a world. They use only the public API.
#pragma once

#include <array>
#include <optional>

#include "keel/world.hpp"

namespace keel::detail {

/// Reports a module's own error or warning to the world's diagnostic sink, and returns it.
inline Error reportError(const PhysicsWorld& world, Error error,
                         Severity severity = Severity::Error) {
  world.report({severity, error.code, error.message, {}});
  return error;
}

/// Converts between a world's coordinates and the host's, which differ only in 2D.
class HostSpace {
 public:
  explicit HostSpace(const PhysicsWorld& world)
      : plane_(world.options().plane),
        planar_(world.options().dimension == Dimension::Two),
        origin_(world.origin()) {
    if (planar_) frame_ = plane_.frame();
  }

  bool planar() const { return planar_; }

  /// The world's origin and axes, in the host's space.
  const Pose& frame() const { return frame_; }

  Pose toWorld(const Pose& inHost) const { return planar_ ? plane_.toPlane(inHost) : inHost; }

  /// Converts a world pose to host space. In 2D the result keeps the distance of `before` from the
  /// plane, since that distance is a sprite's layer.
  Pose toHost(const Pose& inWorld, Vec3 before) const {
    return planar_ ? fromPlane(inWorld, before) : inWorld;
  }

  Vec3 directionToHost(Vec3 inWorld) const;
  Vec3 directionToWorld(Vec3 inHost) const;

  /// Returns how far the origin has moved since the last call, in world coordinates, or nothing if
  /// it has not moved.
  std::optional<Vec3> takeShift(const PhysicsWorld& world) {
    if (world.disposed()) return {};
    const std::array<double, 3> now = world.origin();
    if (now == origin_) return {};
    const auto along = [&](std::size_t axis) {
      return static_cast<float>(now[axis] - origin_[axis]);
    };
    const Vec3 shift{along(0), along(1), along(2)};
    origin_ = now;
    return shift;
  }

 private:
  Pose fromPlane(Pose inWorld, Vec3 before) const;

  SimulationPlane plane_;
  bool planar_;
  std::array<double, 3> origin_;
  Pose frame_;
};

}  // namespace keel::detail
