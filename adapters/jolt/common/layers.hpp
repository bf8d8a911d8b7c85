// Jolt's object layers and broad phase trees. Layers only spare Jolt work that can have no result;
// collision filters belong to `ContactRules`.
#pragma once

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// An object layer is a set of these bits. The first is also the body's broad phase tree.
inline constexpr JPH::ObjectLayer kMoving = 1;  ///< The body is not static.
inline constexpr JPH::ObjectLayer kSolid = 2;   ///< The body has a collider that is not a sensor.

inline constexpr JPH::uint kStaticTree = 0;
inline constexpr JPH::uint kMovingTree = kMoving;
inline constexpr JPH::uint kTreeCount = 2;

constexpr JPH::ObjectLayer layerOf(bool moving, bool solid) {
  return static_cast<JPH::ObjectLayer>((moving ? kMoving : 0) | (solid ? kSolid : 0));
}

constexpr JPH::BroadPhaseLayer::Type treeOf(JPH::ObjectLayer layer) { return layer & kMoving; }

class BroadPhaseLayers final : public JPH::BroadPhaseLayerInterface,
                               public JPH::ObjectVsBroadPhaseLayerFilter {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return kTreeCount; }

  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(treeOf(layer));
  }

#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer tree) const override {
    return tree.GetValue() == kMoving ? "moving" : "static";
  }
#endif

  bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer /*tree*/) const override {
    return (layer & kSolid) != 0;
  }
};

}  // namespace keel::jolt
