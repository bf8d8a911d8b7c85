// This arithmetic is compiled here, so that it rounds alike under any game's compiler flags.
#include "keel/detail/binding.hpp"

namespace keel::detail {

Vec3 HostSpace::directionToHost(Vec3 inWorld) const { return frame_.rotation * inWorld; }

Vec3 HostSpace::directionToWorld(Vec3 inHost) const { return inverse(frame_.rotation) * inHost; }

Pose HostSpace::fromPlane(Pose inWorld, Vec3 before) const {
  inWorld.position.z = dot(before - frame_.position, directionToHost({0, 0, 1}));
  return frame_ * inWorld;
}

}  // namespace keel::detail
