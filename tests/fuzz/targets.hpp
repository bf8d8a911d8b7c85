// What the fuzzer does with an input: reads it, and if that works simulates it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace keel::fuzz {

/// Returns whether the input got as far as a step. It aborts if Keel breaks a promise.
using Target = bool (*)(std::span<const std::byte> input);

/// For "snapshot", "replay", "scene", "shape" or "gltf". Null for any other name.
Target findTarget(std::string_view name);

}  // namespace keel::fuzz
