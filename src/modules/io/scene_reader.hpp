// Fills a Scene from a JSON document, by the lists in scene_format.hpp.
#pragma once

#include "keel/io/scene.hpp"
#include "keel/result.hpp"
#include "modules/io/json.hpp"

namespace keel::io::detail {

/// Stops at the first fault. It does not follow names.
Result<Scene> readDocument(const JsonDocument& document);

}  // namespace keel::io::detail
