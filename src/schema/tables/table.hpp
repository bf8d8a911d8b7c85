// Field tables: how they are declared, and how generic code walks them.
//
// Stored bytes know a field by the position of its row. So a new row goes last, and has `.since`.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "../../support/everlasting.hpp"
#include "row.hpp"

namespace keel::detail {

/// Specialised for each struct that has a table. `kRows` is made by `rows`.
template <class Struct>
struct Schema {};

/// Holds rows of different types, and passes them all to a function. It compiles far more quickly
/// than a `std::tuple`.
constexpr auto rows(auto... each) {
  return [=](auto&& use) { return use(each...); };
}

/// Declares a struct's table, as in `KEEL_TABLE(Filter, KEEL_ROW(groups, .bits = true),
/// KEEL_ROW(mask, .bits = true));`
#define KEEL_TABLE(Struct, ...)     \
  template <>                       \
  struct Schema<Struct> {           \
    KEEL_ROWS(Struct, __VA_ARGS__); \
  }

/// Declares the rows inside a `Schema`, for one that is a template or has more members.
#define KEEL_ROWS(Struct, ...)                       \
  using Self = Struct;                               \
  static constexpr std::string_view kName = #Struct; \
  static constexpr auto kRows = rows(__VA_ARGS__)

/// Declares a row from a member's name, and then designated initialisers of its `RowInfo`.
#define KEEL_ROW(member, ...) Row(&Self::member, {.key = #member, __VA_ARGS__})

/// Declares a table for a struct that will never gain a field, such as a vector. It is stored
/// whole.
#define KEEL_CLOSED_TABLE(Struct, ...)    \
  template <>                             \
  struct Schema<Struct> {                 \
    static constexpr bool kClosed = true; \
    KEEL_ROWS(Struct, __VA_ARGS__);       \
  }

/// Declares a table for a struct that derives from `Whole`, and uses only the rows that `keeps`
/// picks.
#define KEEL_PARTIAL_TABLE(Struct, Whole, keeps) \
  template <>                                    \
  struct Schema<Struct> : Schema<Whole> {        \
    static constexpr auto kKeeps = keeps;        \
  }

template <class T>
concept Tabled = requires {
  Schema<std::remove_const_t<T>>::kRows;
};

template <class T>
concept Closed = Schema<T>::kClosed;

/// Calls `visit` with each `Row` until it returns false, and returns whether none did.
template <Tabled Struct, class F>
bool allRows(F&& visit) {
  using Table = Schema<std::remove_const_t<Struct>>;
  if constexpr (requires { Table::kKeeps; }) {
    return Table::kRows(
        [&visit](const auto&... row) { return ((!Table::kKeeps(row) || visit(row)) && ...); });
  } else {
    return Table::kRows([&visit](const auto&... row) { return (visit(row) && ...); });
  }
}

template <Tabled Struct, class F>
void forEachRow(F&& visit) {
  allRows<Struct>([&visit](const auto& row) {
    visit(row);
    return true;
  });
}

/// Copies the fields that `Part`'s table has, between two structs that both have them.
template <Tabled Part>
void copyRows(const auto& from, auto& to) {
  forEachRow<Part>([&](const auto& row) { to.*row.member = from.*row.member; });
}

/// Returns a value-initialised `T`. It is never destroyed, so a world with static storage may use
/// it.
template <class T>
const T& defaultOf() {
  static Everlasting<T> value;
  return *value;
}

/// Turns today's defaults into what absent fields meant in a file of `version`.
template <Tabled Struct>
void applyOlderDefaults(Struct& value, std::uint32_t version) {
  if (version == kFormatVersion) return;
  forEachRow<Struct>([&]<class Owner, class Value>(const Row<Owner, Value>& row) {
    if constexpr (Tabled<Value>) applyOlderDefaults(value.*row.member, version);
    if (version < row.defaultSince) value.*row.member = row.olderDefault();
  });
}

/// The names of an enum's enumerators as C++ spells them, in order from 0.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kEnumerators{};

#define KEEL_ENUM(Enum, ...) \
  template <>                \
  inline constexpr auto kEnumerators<Enum> = std::to_array<std::string_view>({__VA_ARGS__})

template <class T>
concept NamedEnum = !kEnumerators<T>.empty();

template <NamedEnum Enum>
constexpr std::string_view nameOf(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < kEnumerators<Enum>.size() ? kEnumerators<Enum>[index] : "Unknown";
}

/// Specialised for each class that holds any one of several structs, such as `Shape`. `Types` lists
/// them in the order of its `type()`'s enumerators, with `std::monostate` for an empty one, and
/// `kSuffix` is the end of their names that files leave out.
template <class Holder>
struct Alternatives {};

template <class T>
concept HasAlternatives = requires {
  Alternatives<T>::kSuffix;
};

KEEL_CLOSED_TABLE(std::monostate, );

/// Calls `visit(index, Held{})` for each of the holder's alternatives.
template <HasAlternatives Holder, class F>
void forEachAlternative(F&& visit) {
  std::size_t index = 0;
  [&]<class... Held>(std::tuple<Held...>*) {
    (visit(index++, Held{}), ...);
  }(static_cast<typename Alternatives<Holder>::Types*>(nullptr));
}

/// The name of the struct that an enumerator of the holder's `type()` stands for.
template <HasAlternatives Holder>
std::string_view nameOfAlternative(auto type) {
  std::string_view name = "Unknown";
  forEachAlternative<Holder>([&]<class Held>(std::size_t index, const Held& /*held*/) {
    if (index == static_cast<std::size_t>(type))
      name = std::is_same_v<Held, std::monostate> ? "Empty" : Schema<Held>::kName;
  });
  return name;
}

/// Calls `visit` with the struct that is held, and returns its result.
template <std::size_t Index = 0, HasAlternatives Holder, class F>
decltype(auto) visitHeld(const Holder& holder, F&& visit) {
  using Types = typename Alternatives<Holder>::Types;
  using Held = std::tuple_element_t<Index, Types>;
  if constexpr (Index + 1 < std::tuple_size_v<Types>) {
    if (static_cast<std::size_t>(holder.type()) != Index)
      return visitHeld<Index + 1>(holder, visit);
  }
  if constexpr (std::is_same_v<Held, std::monostate>) {
    return visit(Held{});
  } else {
    return visit(*holder.template as<Held>());
  }
}

/// Calls `visit` with the structs that two holders of the same `type()` hold.
template <HasAlternatives Holder, class F>
bool visitBoth(const Holder& a, const Holder& b, F&& visit) {
  return visitHeld(a, [&]<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return true;
    } else {
      return visit(held, *b.template as<Held>());
    }
  });
}

}  // namespace keel::detail
