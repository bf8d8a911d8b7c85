// Fills a Scene from a JSON document, by the tables in scene_format.hpp.
#pragma once

#include "keel/io/scene.hpp"
#include "keel/result.hpp"
#include "modules/io/json.hpp"

namespace keel::io::detail {

/// Reads a scene, stopping at the first fault. It does not resolve names.
Result<Scene> readDocument(const JsonDocument& document);

}  // namespace keel::io::detail
