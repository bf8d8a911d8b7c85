// Lets generic code walk a struct's fields, so that each struct lists them once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

namespace keel::detail {

template <class Struct, class Value>
struct Member {
  constexpr Member(const char* text, Value Struct::*member, bool isLabel = false)
      : name(text), pointer(member), label(isLabel) {}

  const char* name;  ///< Empty if its own members are shown as the struct's.
  Value Struct::*pointer;
  bool label;  ///< A name or user data, which has no effect on the simulation.
};

template <class Struct>
struct Members {};

/// Lists a struct's fields: `KEEL_MEMBERS(Pose, KEEL_MEMBER(position), KEEL_MEMBER(rotation));`
#define KEEL_MEMBERS(Struct, ...)                              \
  template <>                                                  \
  struct Members<Struct> {                                     \
    using Self = Struct;                                       \
    static constexpr auto kAll = std::make_tuple(__VA_ARGS__); \
  }
#define KEEL_MEMBER(name) Member(#name, &Self::name)
#define KEEL_LABEL(name) Member(#name, &Self::name, true)
#define KEEL_FLATTENED(name) Member("", &Self::name)

template <class T>
concept Reflected = requires {
  Members<T>::kAll;
};

/// Calls `visit` with each `Member` until it returns false, and returns whether none did.
template <Reflected Struct, class F>
bool allMembers(F&& visit) {
  return std::apply([&visit](const auto&... member) { return (visit(member) && ...); },
                    Members<Struct>::kAll);
}

/// A built-in array or a `std::array`.
template <class T>
inline constexpr bool kIsFixedArray = std::is_array_v<T>;

template <class T, std::size_t N>
inline constexpr bool kIsFixedArray<std::array<T, N>> = true;

/// Specialised for each type that needs more than its members or `==`.
template <class T>
struct Sameness {
  static bool same(const T& a, const T& b) {
    if constexpr (Reflected<T>) {
      return allMembers<T>([&](const auto& member) {
        using Value = std::remove_cvref_t<decltype(a.*member.pointer)>;
        return Sameness<Value>::same(a.*member.pointer, b.*member.pointer);
      });
    } else if constexpr (kIsFixedArray<T>) {
      using Item = std::remove_cvref_t<decltype(a[0])>;
      return std::equal(std::begin(a), std::end(a), std::begin(b), Sameness<Item>::same);
    } else {
      return a == b;
    }
  }
};

/// Like `==`, but it tells 0 from -0: authored values must read back bit for bit.
template <class T>
bool sameBits(const T& a, const T& b) {
  return Sameness<T>::same(a, b);
}

template <>
struct Sameness<float> {
  static bool same(float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
  }
};

template <class T>
struct Sameness<std::optional<T>> {
  static bool same(const std::optional<T>& a, const std::optional<T>& b) {
    return a && b ? sameBits(*a, *b) : !a && !b;
  }
};

template <class T>
struct Sameness<std::vector<T>> {
  static bool same(const std::vector<T>& a, const std::vector<T>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), sameBits<T>);
  }
};

}  // namespace keel::detail
