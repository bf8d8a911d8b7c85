// Carries an edit of one value over to another of its type, such as the level's or a neighbour's.
#pragma once

#include "../change.hpp"

namespace keel::detail::panel {

/// Gives `target` each part of `after` that differs from `before`, and leaves its other parts.
template <class T>
void mergeEdit(const T& before, const T& after, T& target) {
  if (before == after) return;
  if constexpr (std::is_same_v<T, Vec3>) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z})
      mergeEdit(before.*axis, after.*axis, target.*axis);
    return;
  } else if constexpr (requires { target.has_value(); }) {
    if (before && after && target) return mergeEdit(*before, *after, *target);
  } else if constexpr (HasAlternatives<T> && !std::is_same_v<T, Shape>) {
    if (before.type() == after.type() && before.type() == target.type()) {
      target = visitHeld(target, [&]<class Held>(Held held) {
        mergeEdit(*before.template as<Held>(), *after.template as<Held>(), held);
        return T(held);
      });
      return;
    }
  } else if constexpr (Tabled<T> && !std::is_same_v<T, Quat>) {
    return forEachRow<T>([&](const auto& row) {
      mergeEdit(before.*row.member, after.*row.member, target.*row.member);
    });
  } else if constexpr (requires { target[0]; } && !std::is_same_v<T, std::string>) {
    if (before.size() == after.size() && before.size() == target.size()) {
      for (std::size_t at = 0; at < target.size(); ++at)
        mergeEdit(before[at], after[at], target[at]);
      return;
    }
  }
  target = after;
}

}  // namespace keel::detail::panel
