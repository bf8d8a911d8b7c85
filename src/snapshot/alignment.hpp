// Pairs the items of two lists that have only their order and their likeness to go by.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <utility>
#include <vector>

namespace keel::detail {

/// Calls `pair(x, y)` for as many items as the shorter list has. `unlikeness(x, y)` counts the
/// differences between an item of `a` and one of `b`.
template <class Unlikeness, class Pair>
void alignInOrder(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b,
                  const Unlikeness& unlikeness, const Pair& pair) {
  // These bound the time: once the spare comparisons are spent, each item gets only a few.
  constexpr std::size_t kLookAhead = 64;
  std::size_t spare = 1'000'000;
  if (a.size() == 1 && b.size() == 1) return pair(a[0], b[0]);

  // First those that are the same, each looked for from where the last was found.
  std::vector<std::size_t> restOfA;
  std::list<std::size_t> unpaired(b.begin(), b.end());
  auto next = unpaired.begin();
  for (const std::size_t x : a) {
    auto at = next;
    std::size_t tries = std::min(unpaired.size(), kLookAhead + spare);
    for (; tries > 0; --tries, ++at) {
      if (at == unpaired.end()) at = unpaired.begin();
      if (unlikeness(x, *at) == 0) break;
      if (spare > 0) --spare;
    }
    if (tries == 0) {
      restOfA.push_back(x);
    } else {
      pair(x, *at);
      next = unpaired.erase(at);
    }
  }
  std::vector restOfB(unpaired.begin(), unpaired.end());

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
