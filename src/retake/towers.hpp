// Finds the stacks that are too tall for a solver. Its passes make a stack springy, so that from
// about ten high one sways for ever, or buckles under its own weight.
#pragma once

#include <cstdint>

#include "retake/islands.hpp"
#include "retake/solved_step.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Towers {
 public:
  /// Appends the lowest id in each tower that is nearly still.
  void find(const SolvedStep& step, Islands& islands, Vector<BodyId>& found);

 private:
  struct Stack {
    std::uint32_t root;
    float low{kInfinity}, high{-kInfinity}, thickness{};
    bool sways{};
  };

  Vector<Stack> stacks_;
};

}  // namespace keel::detail
