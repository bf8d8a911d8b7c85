// What was approximated or dropped, before it is known which nodes that concerns.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

using Notes = std::vector<std::string>;

/// A part of the file that many nodes may use. Each of them is told the notes.
template <class T>
struct Noted {
  T value{};
  Notes notes{};
};

/// One note for an object that has keys other than these and those that any glTF object may have.
/// The extension is a draft, so they are not an error.
void noteUnknownKeys(Value object, std::string_view what,
                     std::initializer_list<std::string_view> known, Notes& notes);

/// Unless the same is there already.
void note(Notes& notes, std::string text);

}  // namespace keel::io::detail::gltf
