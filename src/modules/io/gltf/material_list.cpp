#include "modules/io/gltf/material_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "modules/io/gltf/rigid_bodies.hpp"
#include "modules/io/unique_names.hpp"

namespace keel::io::detail::gltf {

std::string shortened(std::string_view name) {
  std::size_t size = std::min<std::size_t>(name.size(), 255);
  while (size > 0 && size < name.size() && (name[size] & 0xC0) == 0x80) --size;
  return std::string(name.substr(0, size));
}

MaterialList::MaterialList(Value root)
    : physics_(readMaterials(root["extensions"][kPhysics])), drawn_(root["materials"].elements()) {
  for (const Noted<MaterialDesc>& material : physics_) {
    all_.emplace_back(material.value).name = shortened(material.value.name);
    if (!all_.back().name.empty()) physicsByName_.try_emplace(all_.back().name, all_.size() - 1);
  }
}

// A render material stands for the physics material of its name. Failing that, it gets a material
// of its own, with the values of the collider's.
MaterialList::Index MaterialList::materialFor(int drawn, Index physics) {
  if (drawn < 0) return std::nullopt;
  const std::string name = shortened(drawn_[static_cast<std::size_t>(drawn)]["name"].text());
  if (const auto named = physicsByName_.find(name); !physics && named != physicsByName_.end())
    return named->second;
  const auto [entry, isNew] = made_.try_emplace({drawn, physics}, all_.size());
  if (isNew) {
    all_.push_back(physics ? physics_[*physics].value : MaterialDesc{});
    all_.back().name = name.empty() ? fmt::format("material {}", drawn) : name;
  }
  return entry->second;
}

void MaterialList::assign(const Scene& scene, std::size_t body, Index physics,
                          std::span<const int> drawn, Notes& notes) {
  Use use{body, scene.bodies[body].colliders.size() - 1, physics, {}};
  if (drawn.size() == 1 && !physics) use.material = materialFor(drawn.front(), physics);
  for (std::size_t at = 0; drawn.size() > 1 && at < drawn.size(); ++at)
    use.materials.push_back(materialFor(drawn[at], physics));
  const auto noteFrom = [&](Index material) {
    if (!material || *material >= physics_.size()) return;
    for (const std::string& text : physics_[*material].notes) note(notes, text);
  };
  noteFrom(use.material);
  for (const Index material : use.materials) noteFrom(material);
  if (use.material || !use.materials.empty()) uses_.push_back(std::move(use));
}

void MaterialList::finish(Scene& scene) {
  scene.materials = std::move(all_);
  UniqueNames<std::size_t> names("material");
  for (std::size_t at = 0; at < scene.materials.size(); ++at)
    names.add(at, scene.materials[at].name);
  const auto nameOf = [&names](Index material) {
    return material ? names.referTo(*material, *material) : "";
  };
  for (const Use& use : uses_) {
    SceneCollider& collider = scene.bodies[use.body].colliders[use.collider];
    collider.material = nameOf(use.material);
    for (const Index material : use.materials) collider.materials.push_back(nameOf(material));
  }
}

}  // namespace keel::io::detail::gltf
