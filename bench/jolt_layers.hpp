// What the benchmarks that use Jolt directly share.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>

#include <keel/math.hpp>

namespace keel::bench {

inline constexpr JPH::ObjectLayer kStaticLayer = 0;
inline constexpr JPH::ObjectLayer kMovingLayer = 1;

/// One tree for static bodies and one for the rest. Static bodies never look for contacts, so
/// Jolt's default filters, which accept everything, are the fastest there are.
class Layers final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return ""; }
#endif
};

inline JPH::Vec3 toJolt(Vec3 v) { return {v.x, v.y, v.z}; }

}  // namespace keel::bench
