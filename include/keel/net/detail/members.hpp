// Walks the members of a plain struct, so that its padding is never stored, sent or hashed.
#pragma once

#include <cstddef>

namespace keel::net::detail {

// Empty braces initialise one member each, even where that is a C array.
#define KEEL_NET_4 \
  {}, {}, {}, {}
#define KEEL_NET_8 KEEL_NET_4, KEEL_NET_4
#define KEEL_NET_TAKES(...) (requires { T{__VA_ARGS__}; } ? 1U : 0U)
#define KEEL_NET_NEXT_4(...)                                               \
  (KEEL_NET_TAKES(__VA_ARGS__, {}) + KEEL_NET_TAKES(__VA_ARGS__, {}, {}) + \
   KEEL_NET_TAKES(__VA_ARGS__, {}, {}, {}) + KEEL_NET_TAKES(__VA_ARGS__, KEEL_NET_4))

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
template <class T>
constexpr std::size_t memberCount() {
  return KEEL_NET_TAKES({}) + KEEL_NET_NEXT_4({}) + KEEL_NET_NEXT_4({}, KEEL_NET_4) +
         KEEL_NET_NEXT_4({}, KEEL_NET_8) + KEEL_NET_NEXT_4({}, KEEL_NET_8, KEEL_NET_4);
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#undef KEEL_NET_4
#undef KEEL_NET_8
#undef KEEL_NET_TAKES
#undef KEEL_NET_NEXT_4

#define KEEL_NET_MEMBERS(count, ...) \
  if constexpr (kCount == (count)) { \
    auto& [__VA_ARGS__] = value;     \
    visit(__VA_ARGS__);              \
  }

/// Calls `visit` once, with all the members.
template <class T, class F>
void withMembers([[maybe_unused]] T& value, [[maybe_unused]] F&& visit) {
  constexpr std::size_t kCount = memberCount<T>();
  static_assert(kCount <= 16, "give a struct with over 16 members a `void describe(Archive&)`");
  // An error below means that the struct has a base or a bit-field. Give it a `describe` too.
  // clang-format off
  KEEL_NET_MEMBERS(1, a)
  KEEL_NET_MEMBERS(2, a, b)
  KEEL_NET_MEMBERS(3, a, b, c)
  KEEL_NET_MEMBERS(4, a, b, c, d)
  KEEL_NET_MEMBERS(5, a, b, c, d, e)
  KEEL_NET_MEMBERS(6, a, b, c, d, e, f)
  KEEL_NET_MEMBERS(7, a, b, c, d, e, f, g)
  KEEL_NET_MEMBERS(8, a, b, c, d, e, f, g, h)
  KEEL_NET_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  KEEL_NET_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  KEEL_NET_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  KEEL_NET_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  KEEL_NET_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  KEEL_NET_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  KEEL_NET_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  KEEL_NET_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  // clang-format on
}

#undef KEEL_NET_MEMBERS

}  // namespace keel::net::detail
