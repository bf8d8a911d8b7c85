// Finds where two runs that should have been identical first diverge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "keel/ids.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"

namespace keel {

class ReplayPlayer;

struct Difference {
  std::uint64_t stepCount{};  ///< The step count of the first run.
  BodyId body{};              ///< The body concerned, or null.
  std::string object{};       ///< Such as `body "crate" (#3)`, or `world`.
  std::string field{};        ///< Such as `position.y`.

  /// The field's value in each run, with enough digits to tell any two floats apart.
  std::string first{}, second{};

  bool operator==(const Difference&) const = default;
};

/// Formats a difference as one line: `step 41: body "crate" (#3): position.y is 0.5 in the first
/// and 0.25 in the second`.
std::string toString(const Difference& difference);

/// Compares bit for bit: bodies in ascending id, then colliders, joints, materials, fields, the
/// rest of the portable part, and last the solver part. It ignores names and user data. Empty if
/// they are the same.
std::optional<Difference> firstDifference(const Snapshot& first, const Snapshot& second);

/// Finds the first step whose recorded hashes differ, takes both players there, and compares their
/// worlds. Steps that a recorded world went on to roll back do not count, so the replays of two
/// peers can be compared. If all the steps that they share are the same, they differ only if they
/// end on different ones. Fails with `Incompatible` if just one is from an earlier release, and
/// otherwise as `ReplayPlayer::seek` does.
[[nodiscard]] Result<std::optional<Difference>> firstDifference(ReplayPlayer& first,
                                                                ReplayPlayer& second);

}  // namespace keel
