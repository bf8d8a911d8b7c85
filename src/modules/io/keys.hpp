// How JSON spells what has a field table: the keys of a struct, and the words of a choice.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "schema/tables/bodies.hpp"
#include "schema/tables/joints.hpp"

namespace keel::io::detail {

/// One of a holder's `Alternatives`. The key `type` picks it by its word, beside its own keys.
template <class Struct>
struct Tagged {
  std::string type{};
  Struct content{};
};

}  // namespace keel::io::detail

namespace keel::detail {

template <class Struct>
struct Schema<io::detail::Tagged<Struct>> {
  KEEL_ROWS(io::detail::Tagged<Struct>, KEEL_ROW(type, .required = true),
            KEEL_ROW(content, .flat = true));
};

}  // namespace keel::detail

namespace keel::io::detail {

using keel::detail::HasAlternatives;
using keel::detail::kFormatVersion;
using keel::detail::NamedEnum;
using keel::detail::RowInfo;
using keel::detail::VectorForm;

template <class T, class... Types>
concept OneOf = (std::same_as<std::remove_cvref_t<T>, Types> || ...);

/// True if a file spells the type as an object.
template <class T>
concept Keyed =
    (keel::detail::Tabled<T> && !OneOf<T, Vec3, Quat>) || OneOf<T, std::array<JointAxis, 3>>;

/// Calls `key(RowInfo, field)` for every key of a struct. A description's ids and a body's list of
/// colliders have no keys: the struct around it has those, by name.
template <Keyed T>
void forEachKey(T& value, auto& key) {
  if constexpr (OneOf<T, std::array<JointAxis, 3>>) {
    key(RowInfo{"x"}, value[0]);
    key(RowInfo{"y"}, value[1]);
    key(RowInfo{"z"}, value[2]);
  } else {
    keel::detail::forEachRow<T>([&](const auto& row) {
      auto& field = value.*row.member;
      if constexpr (Keyed<std::remove_reference_t<decltype(field)>>) {
        if (row.flat) return forEachKey(field, key);
      }
      if constexpr (!OneOf<decltype(field), BodyRef, MaterialRef, std::vector<MaterialRef>> &&
                    !(OneOf<T, BodyDesc> && OneOf<decltype(field), std::vector<ColliderDesc>>))
        key(static_cast<const RowInfo&>(row), field);
    });
  }
}

/// Returns a C++ name as a file spells it: "KinematicPosition" is "kinematic-position".
inline std::string wordFor(std::string_view name, std::string_view suffix = {}) {
  name.remove_prefix(name.rfind(':') + 1);
  std::string word;
  for (const char letter : name.substr(0, name.size() - suffix.size())) {
    const bool capital = letter >= 'A' && letter <= 'Z';
    if (capital && !word.empty()) word += '-';
    word += capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return word;
}

/// Returns the words of an enum's enumerators, or of a holder's alternatives, in order. An empty
/// alternative has an empty word.
template <class T>
const std::vector<std::string>& wordsOf() {
  static const auto* const words = [] {
    auto* all = new std::vector<std::string>;
    if constexpr (NamedEnum<T>) {
      for (const std::string_view name : keel::detail::kEnumerators<T>)
        all->push_back(wordFor(name));
    } else {
      keel::detail::forEachAlternative<T>([all]<class Held>(std::size_t /*index*/, const Held&) {
        all->push_back(OneOf<Held, std::monostate>
                           ? ""
                           : wordFor(keel::detail::Schema<Held>::kName,
                                     keel::detail::Alternatives<T>::kSuffix));
      });
    }
    return all;
  }();
  return *words;
}

}  // namespace keel::io::detail
