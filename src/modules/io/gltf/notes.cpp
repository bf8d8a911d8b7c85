#include "modules/io/gltf/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "modules/io/wording.hpp"

namespace keel::io::detail::gltf {

void noteUnknownKeys(Value object, std::string_view what,
                     std::initializer_list<std::string_view> known, Notes& notes) {
  std::vector<std::string_view> unknown;
  for (const auto& [key, value] : object.members()) {
    if (key == "extensions") {
      for (const auto& [extension, content] : value.members()) unknown.push_back(extension);
    } else if (key != "name" && key != "extras" && std::ranges::find(known, key) == known.end()) {
      unknown.push_back(key);
    }
  }
  if (unknown.empty()) return;
  note(notes,
       fmt::format("its {} has the unknown key {}{}, which is ignored; the nearest valid one "
                   "is {}",
                   what, quote(unknown.front()),
                   unknown.size() > 1 ? fmt::format(" (and {} more)", unknown.size() - 1) : "",
                   quote(nearest(unknown.front(), {known.begin(), known.size()}))));
}

void note(Notes& notes, std::string text) {
  // A shared part's notes are copied to every node that uses it, so they must stay few.
  constexpr std::size_t kMaxNotes = 16;
  if (notes.size() >= kMaxNotes) text = "more of it is approximated or dropped than is listed";
  if (std::ranges::find(notes, text) == notes.end()) notes.push_back(std::move(text));
}

}  // namespace keel::io::detail::gltf
