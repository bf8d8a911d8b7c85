// Converts the file's physics materials and collision filters to Keel's.
#pragma once

#include <vector>

#include "keel/io/gltf.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// Reads the materials from the file's top-level physics `extension`. Names are as the file gives
/// them.
std::vector<Noted<MaterialDesc>> readMaterials(Value extension);

/// Reads the collision filters. Each system gets a bit of its own, and bit 0 is for the colliders
/// that are in none.
std::vector<Noted<Filter>> readFilters(Source& source, Value extension,
                                       std::vector<GltfSystem>& systems);

}  // namespace keel::io::detail::gltf
