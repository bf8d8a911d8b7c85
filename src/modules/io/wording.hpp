// How messages quote what a file says, and guess what it meant.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace keel::io::detail {

/// In quotes, escaped, and cut short if it is long.
std::string quote(std::string_view text);

/// As it is, unless it would need escaping or cutting.
std::string keyInPath(std::string_view key);

/// Whether they are the same but for letter case, hyphens and underscores.
bool sameWord(std::string_view a, std::string_view b);

/// Whether one is a slip of a letter or two for the other.
bool isNear(std::string_view a, std::string_view b);

/// The first of the `choices` that take the fewest edits to reach. There must be at least one.
std::string_view nearest(std::string_view text, std::span<const std::string_view> choices);

/// Such as `"a", "b" or "c"`.
std::string listOf(std::span<const std::string_view> choices);

}  // namespace keel::io::detail
