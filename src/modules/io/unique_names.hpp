// A scene refers to things by name, and what it is made from may leave names empty or shared.
#pragma once

#include <cstdint>
#include <map>
#include <string>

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
    ++uses_[name];
  }

  /// Returns the object's name, made unique with `number` if need be: "crate #7".
  const std::string& referTo(Key key, std::uint64_t number) {
    std::string& name = *names_.at(key);
    if (!name.empty() && uses_[name] == 1) return name;
    --uses_[name];
    if (name.empty()) name = kind_;
    do {
      name += " #" + std::to_string(number);
    } while (uses_[name] > 0);
    ++uses_[name];
    return name;
  }

 private:
  const char* kind_;
  std::map<Key, std::string*> names_;
  std::map<std::string, int> uses_;
};

}  // namespace keel::io::detail
