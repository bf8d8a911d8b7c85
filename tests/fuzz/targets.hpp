// What the fuzzer does with an input: reads it, and if that works simulates it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace keel::fuzz {

/// Returns whether the input got as far as a step. It aborts if Keel breaks a promise.
using Target = bool (*)(std::span<const std::byte> input);

/// Returns null unless the name is one that `./dev fuzz` takes.
Target findTarget(std::string_view name);

}  // namespace keel::fuzz
