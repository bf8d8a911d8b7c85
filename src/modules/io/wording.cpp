#include "modules/io/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>
#include <vector>

#include "modules/io/json.hpp"

namespace keel::io::detail {
namespace {

// Text is truncated to this length, which bounds both a message and the time to compare two texts.
constexpr std::size_t kLongest = 64;

// Lowers ASCII letters and drops hyphens and underscores. std::tolower is avoided because it
// depends on the locale.
std::string folded(std::string_view text) {
  std::string letters;
  for (const char letter : text) {
    if (letter == '-' || letter == '_') continue;
    letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return letters;
}

// Returns the edit distance with insertions and deletions only, so that "velocity" is nearer to
// "linearVelocity" than to a key that merely has its length.
std::size_t editsBetween(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t edits = letter == b[at - 1] ? diagonal : std::min(row[at], row[at - 1]) + 1;
      diagonal = std::exchange(row[at], edits);
    }
  }
  return row.back();
}

}  // namespace

std::string quote(std::string_view text) {
  return jsonString(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::string keyInPath(std::string_view key) {
  const std::string quoted = quote(key);
  return !key.empty() && quoted.size() == key.size() + 2 ? std::string(key) : quoted;
}

bool sameWord(std::string_view a, std::string_view b) { return a == b || folded(a) == folded(b); }

bool isNear(std::string_view a, std::string_view b) {
  return editsBetween(folded(a.substr(0, kLongest)), folded(b.substr(0, kLongest))) <= 2;
}

std::string_view nearest(std::string_view text, std::span<const std::string_view> choices) {
  const std::string wanted = folded(text.substr(0, kLongest));
  return *std::ranges::min_element(choices, {}, [&wanted](std::string_view choice) {
    const std::string offered = folded(choice.substr(0, kLongest));
    return static_cast<double>(editsBetween(wanted, offered)) /
           static_cast<double>(wanted.size() + offered.size() + 1);
  });
}

std::string listOf(std::span<const std::string_view> choices) {
  std::string list;
  for (std::size_t at = 0; at < choices.size(); ++at) {
    if (at > 0) list += at + 1 < choices.size() ? ", " : " or ";
    list += quote(choices[at]);
  }
  return list;
}

// XML can hold neither bytes that are not UTF-8, nor most control characters, nor U+FFFE and
// U+FFFF.
std::string xmlText(std::string_view raw) {
  const auto valid = nlohmann::json::parse(jsonString(raw)).get<std::string>();
  std::string text;
  for (const char letter : valid) {
    if (letter == '<' || letter == '>' || letter == '&' || letter == '"') {
      text += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      text += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    if (text.ends_with("\xEF\xBF\xBE") || text.ends_with("\xEF\xBF\xBF")) text.back() = '\xBD';
  }
  return text;
}

}  // namespace keel::io::detail
