// Notes on what was approximated or dropped, which become warnings once their nodes are known.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

using Notes = std::vector<std::string>;

/// A part of the file that many nodes may use. Each such node gets a copy of the notes.
template <class T>
struct Noted {
  T value{};
  Notes notes{};
};

/// Adds one note if the object has keys other than `known` and those that any glTF object may have.
/// The extension is a draft, so unknown keys are not an error.
void noteUnknownKeys(Value object, std::string_view what,
                     std::initializer_list<std::string_view> known, Notes& notes);

/// Adds a note, unless an identical one is there already.
void note(Notes& notes, std::string text);

}  // namespace keel::io::detail::gltf
