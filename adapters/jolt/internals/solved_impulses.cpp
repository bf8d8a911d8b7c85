#include "jolt/internals/solved_impulses.hpp"

#include <algorithm>

#include "jolt/internals/members.hpp"

namespace keel::jolt {

std::array<float, 4> solvedImpulsesOf(const JPH::PhysicsSystem& system,
                                      const JPH::SubShapeIDPair& key) {
  const JPH::ContactConstraintManager& manager = system.*kContactManager;
  const auto& finished = (manager.*kContactCaches)[manager.*kNextContactCache ^ 1];
  std::array<float, 4> impulses{};
  if (const auto* found = finished.Find(key, key.GetHash())) {
    const auto& manifold = found->GetValue();
    std::transform(&manifold.mContactPoints[0],
                   &manifold.mContactPoints[0] + manifold.mNumContactPoints, impulses.begin(),
                   [](const auto& point) { return point.mNonPenetrationLambda; });
  }
  return impulses;
}

}  // namespace keel::jolt
