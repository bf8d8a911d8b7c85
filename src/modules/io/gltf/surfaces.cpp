// Converts the file's physics materials and collision filters to Keel's.
#include "modules/io/gltf/rigid_bodies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace keel::io::detail::gltf {
namespace {

// The combine modes, in glTF's order of precedence.
constexpr std::array kCombines{Combine::Average, Combine::Minimum, Combine::Maximum,
                               Combine::Multiply};

std::optional<Combine> combineOf(Value value) {
  const std::optional<std::size_t> at = value.choice({"average", "minimum", "maximum", "multiply"});
  return at ? std::optional(kCombines[*at]) : std::nullopt;
}

Noted<MaterialDesc> readMaterial(Value json) {
  Noted<MaterialDesc> read{{.name = std::string(json["name"].text()),
                            .friction = json["dynamicFriction"].nonNegative().value_or(0.6F),
                            .restitution = json["restitution"].nonNegative().value_or(0),
                            .frictionCombine = combineOf(json["frictionCombine"]),
                            .restitutionCombine = combineOf(json["restitutionCombine"])}};
  noteUnknownKeys(
      json, "material",
      {"staticFriction", "dynamicFriction", "restitution", "frictionCombine", "restitutionCombine"},
      read.notes);
  MaterialDesc& desc = read.value;
  if (const float still = json["staticFriction"].nonNegative().value_or(0.6F);
      still != desc.friction) {
    note(read.notes, fmt::format("its static friction of {:g} is dropped for the dynamic one, {:g}",
                                 still, desc.friction));
  }
  if (desc.restitution > 1) {
    note(read.notes, fmt::format("its restitution of {:g} is lowered to 1", desc.restitution));
    desc.restitution = 1;
  }
  return read;
}

// Adds a note to each material whose mode would win against another of the file's in glTF, but not
// in Keel.
void noteOverruled(std::vector<Noted<MaterialDesc>>& materials,
                   std::optional<Combine> MaterialDesc::*mode, const char* key) {
  std::set<std::optional<Combine>> present;
  for (const auto& material : materials) present.insert(material.value.*mode);
  for (auto& material : materials) {
    const std::optional<Combine> own = material.value.*mode;
    if (std::any_of(std::ranges::find(kCombines, own), kCombines.end(),
                    [&](Combine other) { return other > own && present.contains(other); })) {
      note(material.notes,
           fmt::format("its {} gives way to another material's, where in glTF it would win", key));
    }
  }
}

std::uint64_t groupsOf(Value names, std::vector<GltfSystem>& systems) {
  std::uint64_t groups = 0;
  for (const Value element : names.elements()) {
    const auto known = std::ranges::find(systems, element.text(), &GltfSystem::name);
    if (known != systems.end()) {
      groups |= known->group;
    } else if (systems.size() < 63) {
      systems.push_back({std::string(element.text()), std::uint64_t{2} << systems.size()});
      groups |= systems.back().group;
    } else {
      element.refuse("passes the limit of 63 collision systems", ErrorCode::LimitExceeded);
    }
  }
  return groups;
}

}  // namespace

std::vector<Noted<MaterialDesc>> readMaterials(Value extension) {
  std::vector<Noted<MaterialDesc>> materials;
  for (const Value json : extension["physicsMaterials"].elements())
    materials.push_back(readMaterial(json));
  noteOverruled(materials, &MaterialDesc::frictionCombine, "frictionCombine");
  noteOverruled(materials, &MaterialDesc::restitutionCombine, "restitutionCombine");
  return materials;
}

std::vector<Noted<Filter>> readFilters(Source& source, Value extension,
                                       std::vector<GltfSystem>& systems) {
  std::vector<Noted<Filter>> filters;
  std::set<std::pair<std::uint64_t, std::uint64_t>> allowing;
  for (const Value json : extension["collisionFilters"].elements()) {
    Noted<Filter>& read = filters.emplace_back();
    noteUnknownKeys(json, "filter",
                    {"collisionSystems", "collideWithSystems", "notCollideWithSystems"},
                    read.notes);
    Filter& filter = read.value;
    filter.groups = std::max<std::uint64_t>(groupsOf(json["collisionSystems"], systems), 1);
    if (const Value allowed = json["collideWithSystems"]) {
      if (json["notCollideWithSystems"])
        json.refuse("has both collideWithSystems and notCollideWithSystems; it must have one");
      filter.mask = groupsOf(allowed, systems) | 1;
      allowing.emplace(filter.groups, filter.mask);
    } else {
      filter.mask = ~groupsOf(json["notCollideWithSystems"], systems);
    }
  }

  // Exporters mean that one shared system is enough, as Keel does. The draft's text asks for all.
  for (Noted<Filter>& read : filters) {
    const Filter own = read.value;
    if (std::has_single_bit(own.groups) || !source.spend(allowing.size())) continue;
    if (std::ranges::any_of(allowing, [own](const auto& other) {
          return (own.groups & other.second) != 0 && (own.groups & ~other.second) != 0 &&
                 (other.first & own.mask) != 0;
        })) {
      note(read.notes,
           "it is in several collision systems, and collides with whatever allows any one of them");
    }
  }
  return filters;
}

}  // namespace keel::io::detail::gltf
