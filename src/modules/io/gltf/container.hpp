// Splits a .gltf or .glb file into its JSON and binary parts.
#pragma once

#include <optional>
#include <string_view>

#include "keel/result.hpp"

namespace keel::io::detail::gltf {

struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;  ///< A .glb's own buffer.
};

/// Finds the parts without parsing them, so that the JSON meets Keel's limits before any other
/// parser sees it.
Result<Container> openContainer(std::string_view bytes);

}  // namespace keel::io::detail::gltf
