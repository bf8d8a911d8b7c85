// Converts between a 2D world's plane and the host's 3D space.
#include <Eigen/Geometry>

#include "keel/options.hpp"

namespace keel {

Pose SimulationPlane::frame() const {
  const Vec3 z = normalized(normal);
  const Vec3 x = normalized(xAxis - z * dot(xAxis, z));
  const Vec3 y = cross(z, x);
  Eigen::Matrix3f axes;
  axes << x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z;
  const Eigen::Quaternionf turn(axes);
  return {origin, normalized(Quat{turn.x(), turn.y(), turn.z(), turn.w()})};
}

Pose SimulationPlane::toHost(const Pose& inPlane) const { return frame() * inPlane; }

Pose SimulationPlane::toPlane(const Pose& inHost) const {
  const Pose local = inverse(frame()) * inHost;
  const float sign = local.rotation.w < 0 ? -1 : 1;
  return {{local.position.x, local.position.y, 0},
          normalized(Quat{0, 0, local.rotation.z * sign, local.rotation.w * sign})};
}

}  // namespace keel
