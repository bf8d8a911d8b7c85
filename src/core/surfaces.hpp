// The material values of a collider. Its own value beats its material's, which beats the default.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

inline const MaterialDesc& materialNamed(const World& world, MaterialId id) {
  return id ? *world.state.materials[id].desc : world.defaultMaterial;
}

/// Returns whether the core must be asked about each of the collider's contact points.
inline bool dependsOnSite(const ColliderDesc& collider) {
  return collider.oneWay || collider.surfaceVelocity != Vec3{} || collider.contactHook;
}

inline SolverMaterial materialOf(const World& world, const ColliderDesc& collider) {
  const MaterialDesc& material = materialNamed(world, collider.material);
  return {collider.friction.value_or(material.friction),
          collider.restitution.value_or(material.restitution), material.frictionCombine,
          material.restitutionCombine, dependsOnSite(collider)};
}

/// Returns the collider's density, in SI units.
inline float densityOf(const World& world, const ColliderDesc& collider) {
  const std::optional<float> authored =
      collider.density ? collider.density : materialNamed(world, collider.material).density;
  return authored ? *authored * world.si.density : 1;
}

}  // namespace keel::detail
