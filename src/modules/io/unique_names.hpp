// A scene refers to things by name, and what it is made from may leave names empty or shared.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "modules/io/json.hpp"

namespace keel::io::detail {

/// The names of one kind of object. A name is changed only if it is referred to and is empty or
/// shared.
template <class Key>
class UniqueNames {
 public:
  explicit UniqueNames(const char* kind) : kind_(kind) {}

  /// Registers an object's name. The string is kept by pointer, so it must not move.
  void add(Key key, std::string& name) {
    names_[key] = &name;
    ++usesOf(name);
  }

  /// Returns the object's name, made unique with `number` if need be: "crate #7".
  const std::string& referTo(Key key, std::uint64_t number) {
    std::string& name = *names_.at(key);
    if (!name.empty() && usesOf(name) == 1) return name;
    --usesOf(name);
    if (name.empty()) name = kind_;
    do {
      name += " #" + std::to_string(number);
    } while (usesOf(name) > 0);
    ++usesOf(name);
    return name;
  }

 private:
  // Names that differ only in bytes that are not UTF-8 are one name in a file.
  int& usesOf(const std::string& name) {
    const bool isAscii = std::ranges::all_of(name, [](char byte) { return (byte & 0x80) == 0; });
    return uses_[isAscii ? name : jsonString(name)];
  }

  const char* kind_;
  std::map<Key, std::string*> names_;
  std::map<std::string, int> uses_;
};

}  // namespace keel::io::detail
