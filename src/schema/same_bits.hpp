// Comparing tabled values exactly.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

#include "schema/tables/table.hpp"

namespace keel::detail {

/// A `std::optional`, or a pointer of any kind.
template <class T>
concept Nullable = requires(T value) {
  *value;
  !value;
}
&&!std::is_array_v<T>;

template <class T>
concept AnyId = requires(T id) {
  id.bits();
};

/// Compares as `==` does, but tells 0 from -0, because authored values must read back bit for bit.
/// Pointers are compared by what they point to.
template <class T>
bool sameBits(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
  } else if constexpr (Nullable<T>) {
    return a && b ? &*a == &*b || sameBits(*a, *b) : !a && !b;
  } else if constexpr (std::is_scalar_v<T> || AnyId<T> || std::is_same_v<T, std::string> ||
                       std::is_same_v<T, TileArray>) {
    return a == b;
  } else if constexpr (std::is_same_v<T, Mat3>) {
    return sameBits(a.m, b.m);
  } else if constexpr (Tabled<T>) {
    return allRows<T>([&](const auto& row) { return sameBits(a.*row.member, b.*row.member); });
  } else if constexpr (HasAlternatives<T>) {
    return a.type() == b.type() && visitBoth(a, b, [](const auto& first, const auto& second) {
             return &first == &second || sameBits(first, second);
           });
  } else {
    return std::equal(
        std::begin(a), std::end(a), std::begin(b), std::end(b),
        [](const auto& first, const auto& second) { return sameBits(first, second); });
  }
}

/// Returns whether two structs agree in the fields that `Part`'s table has.
template <Tabled Part>
bool sameRows(const auto& a, const auto& b) {
  return allRows<Part>([&](const auto& row) { return sameBits(a.*row.member, b.*row.member); });
}

/// Returns whether two values agree in all but their names and user data.
template <Tabled T>
bool sameButForLabels(const T& a, const T& b) {
  return allRows<T>(
      [&](const auto& row) { return row.label || sameBits(a.*row.member, b.*row.member); });
}

}  // namespace keel::detail
