// How messages quote what a file says, and guess what it meant.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace keel::io::detail {

/// Returns the text in quotes, escaped, and truncated if it is long.
std::string quote(std::string_view text);

/// Returns the key as it is, or quoted if it needs escaping or truncating.
std::string keyInPath(std::string_view key);

/// Whether two words are the same but for letter case, hyphens and underscores.
bool sameWord(std::string_view a, std::string_view b);

/// Whether two words differ by a typo of a letter or two.
bool isNear(std::string_view a, std::string_view b);

/// Returns the first of the `choices` that is nearest to `text` by edit distance. There must be at
/// least one.
std::string_view nearest(std::string_view text, std::span<const std::string_view> choices);

/// Formats a list such as `"a", "b" or "c"`.
std::string listOf(std::span<const std::string_view> choices);

/// Escapes text for an XML element or attribute.
std::string xmlText(std::string_view raw);

}  // namespace keel::io::detail
