// Writes a shape and a solver's form of it as bytes. docs/formats.md gives the layout.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "keel/shapes.hpp"

namespace keel::detail {

std::vector<std::byte> storeShape(const Shape& shape, std::string_view adapter,
                                  std::string_view version, std::span<const std::byte> form);

}  // namespace keel::detail
