// Checks and reads glTF accessors.
#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <vector>

#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

/// The attribute under which `loadModel` puts a primitive's indices.
inline constexpr const char* kIndices = "indices";

bool isComponentType(int type, bool ofIndices);

/// Fails the import unless every view and accessor lies within what it refers to.
void checkAccessors(Source& source, const tinygltf::Model& model);

// `readFloats` and `readIndices` return the components of each element in turn, or nothing if the
// import fails. `type` is tinygltf's number for what the accessor must be.

std::vector<float> readFloats(Source& source, const tinygltf::Model& model, int accessor, int type);
std::vector<std::uint32_t> readIndices(Source& source, const tinygltf::Model& model, int accessor,
                                       int type);

/// Fails the import with "accessors[2] <text>".
void refuseAccessor(Source& source, int accessor, std::string_view text);

}  // namespace keel::io::detail::gltf
