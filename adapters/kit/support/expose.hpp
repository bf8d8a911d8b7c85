// Gives a pointer to a solver's private member. Only an adapter's internals/ may use it.
//
// An explicit template instantiation may name a private member, which is standard C++ and needs no
// change to the solver. The compiler checks the name, but not the linked library's layout.
#pragma once

/// Declares the constant `name` as `&member`. Use it in an unnamed namespace, because a program may
/// define an explicit instantiation only once.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define KEEL_EXPOSE(name, member) KEEL_EXPOSE_VALUE(name, &member)

/// Works as `KEEL_EXPOSE` does, for a private constant such as an enumerator.
#define KEEL_EXPOSE_VALUE(name, value)                             \
  struct name##Tag {};                                             \
  constexpr auto memberOf(name##Tag);                              \
  template <class Tag, auto Member>                                \
  struct name##Exposer {                                           \
    friend constexpr auto memberOf(Tag /*tag*/) { return Member; } \
  };                                                               \
  template struct name##Exposer<name##Tag, value>;                 \
  [[maybe_unused]] constexpr auto name = memberOf(name##Tag{})
// NOLINTEND(bugprone-macro-parentheses)
