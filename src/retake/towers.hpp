// Finds the stacks that are too tall for a solver. Its passes make a stack springy, so that from
// about ten high one sways for ever, or buckles under its own weight.
#pragma once

#include <cstdint>

#include "retake/solved_step.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Towers {
 public:
  static constexpr std::uint32_t kMostBodies = 128;

  void begin(const State& state);

  /// Notes that two bodies touch, by their positions in `State::active`.
  void join(std::size_t a, std::size_t b);

  /// Appends the lowest id in each tower that is nearly still.
  void find(const SolvedStep& step, Vector<BodyId>& found);

 private:
  struct Stack {
    std::uint32_t root;
    float low{kInfinity}, high{-kInfinity}, thickness{};
    bool sways{};
  };

  std::uint32_t rootOf(std::uint32_t body);

  // A forest, in which a root is the first of its tree and holds the tree's size.
  Vector<std::uint32_t> parents_, sizes_;
  Vector<Stack> stacks_;
  bool anyLarge_{};
};

}  // namespace keel::detail
