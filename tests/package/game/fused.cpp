// A file of a game that lets its compiler fuse operations. A linker meets its copies of inline
// functions before Keel's.
#include <cmath>
#include <keel/keel.hpp>

keel::Pose fusedArithmetic(const keel::Pose& pose, keel::Vec3 v, float share) {
  v += cross(v, pose.position) * dot(v, pose * v) + pose.rotation * v * lengthSquared(v);
  v.x = std::lerp(v.y, v.z, share) + std::hypot(v.x, v.y, v.z);
  return inverse(pose) * keel::SimulationPlane{}.toHost({v, pose.rotation * pose.rotation});
}
