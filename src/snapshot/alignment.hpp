// Pairs the items of two lists that have only their order and their likeness to go by.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace keel::detail {

/// Calls `pair(x, y)` for as many items as the shorter list has. `unlikeness(x, y)` counts the
/// differences between an item of `a` and one of `b`.
template <class Unlikeness, class Pair>
void alignInOrder(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b,
                  const Unlikeness& unlikeness, const Pair& pair) {
  // It bounds the time, and so how many neighbours can be added or removed without a false pair.
  constexpr std::size_t kLookAhead = 64;
  if (a.size() == 1 && b.size() == 1) return pair(a[0], b[0]);

  // First those that are the same.
  std::vector<std::size_t> restOfA;
  std::vector<std::size_t> restOfB;
  auto next = b.begin();
  for (const std::size_t x : a) {
    const auto end = next + std::min<std::ptrdiff_t>(kLookAhead, b.end() - next);
    const auto same = std::find_if(next, end, [&](std::size_t y) { return unlikeness(x, y) == 0; });
    if (same == end) {
      restOfA.push_back(x);
      continue;
    }
    pair(x, *same);
    restOfB.insert(restOfB.end(), next, same);
    next = same + 1;
  }
  restOfB.insert(restOfB.end(), next, b.end());

  // Then the rest in order, passing over those of the longer list that fit worst.
  const bool aIsShorter = restOfA.size() <= restOfB.size();
  const std::vector<std::size_t>& shorter = aIsShorter ? restOfA : restOfB;
  const std::vector<std::size_t>& longer = aIsShorter ? restOfB : restOfA;
  std::size_t first = 0;
  for (std::size_t at = 0; at < shorter.size(); ++at) {
    const auto both = [&](std::size_t other) {
      return aIsShorter ? std::pair(shorter[at], longer[other])
                        : std::pair(longer[other], shorter[at]);
    };
    const std::size_t last = std::min(longer.size() - (shorter.size() - at), first + kLookAhead);
    std::pair best{SIZE_MAX, first};
    for (std::size_t other = first; first < last && other <= last; ++other)
      best = std::min(best, {unlikeness(both(other).first, both(other).second), other});
    pair(both(best.second).first, both(best.second).second);
    first = best.second + 1;
  }
}

}  // namespace keel::detail
