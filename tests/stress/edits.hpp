// Every write of the core's API, with arguments from dice.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "stress/dice.hpp"

namespace keel::stress {

/// What became of a write.
struct Outcome {
  /// For a call that tells the diagnostic sink of no refusal, or of only some.
  Outcome(bool done) : accepted(done) {}

  template <class T>
  Outcome(const Result<T>& result) : accepted(result.ok()) {
    if (!accepted) reported = result.error();
  }

  bool accepted{};
  std::optional<Error> reported{};
};

struct Edit {
  std::string_view name;
  Outcome (*make)(Dice& dice);  ///< Makes exactly one write.
};

/// The commoner writes are in it several times.
std::span<const Edit> edits();

}  // namespace keel::stress
