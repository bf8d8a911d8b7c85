// The file's physics materials and collision filters, as Keel's.
#pragma once

#include <vector>

#include "keel/io/gltf.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// `extension` is the top-level one. Names are as the file gives them.
std::vector<Noted<MaterialDesc>> readMaterials(Value extension);

/// Each system gets a bit of its own. Bit 0 is for the colliders that are in none.
std::vector<Noted<Filter>> readFilters(Source& source, Value extension,
                                       std::vector<GltfSystem>& systems);

}  // namespace keel::io::detail::gltf
