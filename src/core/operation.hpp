// Operations: every write that a game can make, other than a step, a restore and registering its
// own functions. The public setters are short forms of them.
//
// An operation is a struct of the arguments as the game gave them, with a field table, a tag and a
// `run` method. `run` refuses through its Checker before it changes anything. Replays store the tag
// and the tabled fields, so a tag must never change, and the code behind `run` is free to change.
#pragma once

#include <cstdint>

#include "schema/tables/table.hpp"
#include "support/checker.hpp"

namespace keel::detail {

struct World;

#define KEEL_OPERATION(tag, Struct, ...)      \
  template <>                                 \
  struct Schema<Struct> {                     \
    static constexpr std::uint8_t kTag = tag; \
    KEEL_ROWS(Struct, __VA_ARGS__);           \
  }

// The three forms that most kinds' operations take. `Run` is the function that does the work.

template <std::uint8_t Tag, auto Run, class Desc>
struct Add {
  const Desc* desc{};
  auto run(World& world, Checker& check) const { return Run(world, check, *desc); }
};

template <std::uint8_t Tag, auto Run, class Key, class Desc>
struct Update {
  Key id{};
  const Desc* desc{};
  auto run(World& world, Checker& check) const { return Run(world, check, id, *desc); }
};

/// `Ids` is one id, or a span of them.
template <std::uint8_t Tag, auto Run, class Ids>
struct Remove {
  Ids ids{};
  auto run(World& world, Checker& check) const { return Run(world, check, ids); }
};

template <std::uint8_t Tag, auto Run, class Desc>
struct Schema<Add<Tag, Run, Desc>> {
  using Addition = Add<Tag, Run, Desc>;
  static constexpr std::uint8_t kTag = Tag;
  KEEL_ROWS(Addition, KEEL_ROW(desc, .required = true));
};

template <std::uint8_t Tag, auto Run, class Key, class Desc>
struct Schema<Update<Tag, Run, Key, Desc>> {
  using Edit = Update<Tag, Run, Key, Desc>;
  static constexpr std::uint8_t kTag = Tag;
  KEEL_ROWS(Edit, KEEL_ROW(id), KEEL_ROW(desc, .required = true));
};

template <std::uint8_t Tag, auto Run, class Ids>
struct Schema<Remove<Tag, Run, Ids>> {
  using Removal = Remove<Tag, Run, Ids>;
  static constexpr std::uint8_t kTag = Tag;
  KEEL_ROWS(Removal, KEEL_ROW(ids));
};

/// True for an operation that tells the solver of nothing but new bodies, provided that no body is
/// asleep. See `rebuildBeforeFirstStep`.
template <class Operation>
inline constexpr bool kOnlyAdds = false;

}  // namespace keel::detail
