// What writing and reading the change from one tabled value to another must agree on.
// docs/formats.md gives the bytes.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "schema/same_bits.hpp"
#include "schema/tables/shapes.hpp"

namespace keel::detail {

template <class T>
concept FloatVector = std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>;

template <FloatVector T>
using WordsOf = std::array<std::uint32_t, sizeof(T) / sizeof(float)>;

/// Two bits for each float of a vector pick how many low bytes of its change follow.
inline constexpr std::array<std::size_t, 4> kChangeBytes{0, 1, 3, 4};

template <class T>
inline constexpr bool kIsShared = false;
template <class T>
inline constexpr bool kIsShared<std::shared_ptr<const T>> = true;

template <class T>
concept HasId = requires(T item) {
  item.id.bits();
};

/// A list whose items are told apart by their `id`, or that are themselves ids or pairs of ids.
template <class T>
concept KeyedList = requires(T list) {
  list.push_back({});
}
&&(HasId<typename T::value_type> || AnyId<typename T::value_type> ||
   (Closed<typename T::value_type> && std::three_way_comparable<typename T::value_type>));

template <class Item>
auto& keyOf(Item& item) {
  if constexpr (HasId<Item>) {
    return item.id;
  } else {
    return item;
  }
}

/// Copies the fields that a new item of a list takes from the item before it. Those are the ones of
/// a fixed size, so that a few bytes cannot ask for many copies of something large.
template <class T>
void inherit(const T& previous, T& item) {
  if constexpr (std::is_trivially_copyable_v<T> || std::is_same_v<T, Shape>) {
    item = previous;
  } else if constexpr (Tabled<T>) {
    forEachRow<T>([&](const auto& row) { inherit(previous.*row.member, item.*row.member); });
  }
}

/// A struct whose fields nearly repeat each other specialises this. `apply` replaces the repeats by
/// how they differ from a guess, and a second `apply` brings them back.
template <class T>
struct Residual {};

template <class T>
concept HasResidual = requires(T value) {
  Residual<T>::apply(value, 1.0F);
};

template <FloatVector T>
T exclusiveOr(const T& a, const T& b) {
  auto words = std::bit_cast<WordsOf<T>>(a);
  const auto others = std::bit_cast<WordsOf<T>>(b);
  for (std::size_t at = 0; at < words.size(); ++at) words[at] ^= others[at];
  return std::bit_cast<T>(words);
}

}  // namespace keel::detail
