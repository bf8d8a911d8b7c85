// The context that a kind gets while a state is built from a snapshot that may have come from
// anywhere.
//
// Descriptions go through the checks that they would meet in an add. What the core only ever
// derives is derived again, and the rest is held to what a step relies on.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>

#include "core/world.hpp"
#include "schema/check_rows.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// The range of a saved position. It is a little wide, because a change of units rounds.
inline constexpr Range kSavedPosition = within(1.01F * limits::kMaxDistance);
inline constexpr float kFinite = std::numeric_limits<float>::max();

struct Loading {
  /// Refuses `field` with `text` unless the condition holds.
  bool require(bool condition, Field field, const char* text) const {
    return condition || check.invalid(field, "{}", text);
  }

  /// Checks each item of a list against its table, if it has one, and then gives it to `load`.
  template <class Item, class F>
  bool each(const char* list, const Vector<Item>& items, F&& load) const {
    for (std::size_t index = 0; index < items.size(); ++index) {
      const Checker::Scope scope(check, {list, index});
      if constexpr (Tabled<Item>) {
        if (!checkRows(items[index], world.si, check)) return false;
      }
      if (!load(items[index])) return false;
    }
    return true;
  }

  /// Fills in `list` on every body from (body, member) pairs, which are in ascending member id.
  template <class Member>
  void linkToBodies(Vector<std::pair<BodyId, Member>> links,
                    SharedArray<Member> BodyRecord::*list) {
    std::ranges::stable_sort(links, {}, &std::pair<BodyId, Member>::first);
    Vector<Member> members;
    for (std::size_t index = 0; index < links.size(); ++index) {
      members.push_back(links[index].second);
      if (index + 1 < links.size() && links[index + 1].first == links[index].first) continue;
      state.bodies.edit(links[index].first).*list = SharedArray<Member>(members);
      members.clear();
    }
  }

  World& world;  ///< Supplies the options and capabilities. Its own state is left alone.
  Checker& check;
  State state{};
  bool refusedShape{};  ///< The refusal was of a shape, which another solver may well have taken.
};

template <class T>
bool isStrictlyAscending(const Vector<T>& items) {
  return std::adjacent_find(items.begin(), items.end(), std::greater_equal<>()) == items.end();
}

}  // namespace keel::detail
