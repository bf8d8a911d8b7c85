// The material values of a collider. Its own value beats its material's, which beats the default.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

inline const MaterialDesc& materialNamed(const World& world, MaterialId id) {
  return id ? *world.state.materials[id].desc : world.defaultMaterial;
}

/// Returns the material of a piece of the collider's authored shape, or null.
inline MaterialId materialAt(const ColliderDesc& collider, std::uint32_t authored) {
  if (collider.materials.empty()) return collider.material;
  const MaterialId own = collider.materials[materialIndexOf(collider.shape, authored)];
  return own ? own : MaterialId{collider.material};
}

/// Works as `materialAt` does, for a piece as a solver numbers it.
inline MaterialId materialOfPiece(const ColliderSpec& spec, std::uint32_t piece) {
  if (spec.desc.materials.empty()) return spec.desc.material;
  return materialAt(spec.desc, authoredPiece(spec.desc.shape, spec.shape, piece));
}

/// Returns the values of the part of a collider that has this material.
inline SolverMaterial valuesOf(const World& world, const ColliderSpec& spec, MaterialId id) {
  const MaterialDesc& material = materialNamed(world, id);
  return {spec.desc.friction.value_or(material.friction),
          spec.desc.restitution.value_or(material.restitution),
          material.frictionCombine,
          material.restitutionCombine,
          spec.dependsOnSite,
          !spec.desc.materials.empty()};
}

inline SolverMaterial materialOf(const World& world, const ColliderSpec& spec) {
  return valuesOf(world, spec, spec.desc.material);
}

/// Returns the collider's density, in SI units.
inline float densityOf(const World& world, const ColliderDesc& collider) {
  const std::optional<float> authored =
      collider.density ? collider.density : materialNamed(world, collider.material).density;
  return authored ? *authored * world.si.density : 1;
}

}  // namespace keel::detail
