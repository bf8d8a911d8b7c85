// The sets of dynamic bodies that touch in one of the solver's steps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "support/vectors.hpp"

namespace keel::detail {

/// A body is named by its position in `State::active`, and an island by its first body, the root.
class Islands {
 public:
  /// The most bodies of one island that the core takes again.
  static constexpr std::uint32_t kMostRetaken = 128;

  void begin(std::size_t bodies) {
    parents_.resize(bodies);
    std::iota(parents_.begin(), parents_.end(), 0U);
    sizes_.assign(bodies, 1);
    largest_ = 1;
  }

  void join(std::size_t a, std::size_t b) {
    const std::uint32_t first = rootOf(a);
    const std::uint32_t second = rootOf(b);
    if (first == second) return;
    const auto [root, other] = std::minmax(first, second);
    parents_[other] = root;
    sizes_[root] += sizes_[other];
    largest_ = std::max(largest_, sizes_[root]);
  }

  std::uint32_t rootOf(std::size_t body) {
    auto at = static_cast<std::uint32_t>(body);
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  std::uint32_t size(std::uint32_t root) const { return sizes_[root]; }
  std::uint32_t largest() const { return largest_; }

 private:
  Vector<std::uint32_t> parents_, sizes_;
  std::uint32_t largest_{};
};

}  // namespace keel::detail
