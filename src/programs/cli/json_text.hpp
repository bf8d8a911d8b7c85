// The pieces of the command's JSON output.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "keel/math.hpp"

namespace keel::cli {

std::string toJson(std::string_view text);

// A float is formatted with the fewest digits that read back as the same float.
inline std::string toJson(Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }
inline std::string toJson(Quat q) { return fmt::format("[{}, {}, {}, {}]", q.x, q.y, q.z, q.w); }

/// Formats an array with one object to a line. `keysOf(item)` gives what is between its braces.
template <class Items, class Keys>
std::string listOfObjects(const Items& items, const Keys& keysOf) {
  std::string text;
  for (const auto& item : items)
    text += fmt::format("{}\n  {{{}}}", text.empty() ? "" : ",", keysOf(item));
  return fmt::format("[{}{}]", text, items.empty() ? "" : "\n");
}

}  // namespace keel::cli
