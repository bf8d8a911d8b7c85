// Finds the line of the value that a message names, such as "bodies[1].mass".
#include <fmt/format.h>

#include <charconv>

#include "modules/io/json.hpp"

namespace keel::io::detail {
namespace {

// Follows as much of a path as there is.
const JsonValue* follow(const JsonDocument& document, const JsonValue* at, std::string_view path) {
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of(".[]"));
    path.remove_prefix(std::min(path.find_first_not_of(".[]", part.size()), path.size()));
    std::uint32_t index = 0;
    const bool isIndex =
        std::from_chars(part.data(), part.data() + part.size(), index).ec == std::errc();
    if (at->kind == JsonValue::Kind::Array && isIndex && index < at->contents.count) {
      for (at = at->first(); index > 0; --index) at = at->next();
    } else if (const JsonValue* member =
                   at->kind == JsonValue::Kind::Object ? document.find(*at, part) : nullptr) {
      at = member;
    } else {
      break;
    }
  }
  return at;
}

}  // namespace

// Each clause of a message may begin with a path, which goes on from that of the clause before.
Error withLine(const JsonDocument& document, const Error& error) {
  const JsonValue* at = &document.root();
  for (std::string_view rest = error.message; !rest.empty();) {
    at = follow(document, at, rest.substr(0, rest.find_first_of(" :")));
    const std::size_t end = rest.find(": ");
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 2);
  }
  if (at == &document.root()) return error;
  return {error.code, fmt::format("line {}: {}", document.lineAt(at->offset), error.message)};
}

}  // namespace keel::io::detail
