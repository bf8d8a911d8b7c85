// Finds where two runs that should have been identical first diverge, or lists all that differs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

struct DifferenceOptions {
  /// Numbers that are no further apart than this count as the same. It applies to each coordinate
  /// in the world's units, and to the angle between two rotations in radians. Whole numbers, such
  /// as counts and masks, must always be equal.
  std::optional<float> tolerance{};
};

/// Lists every difference between the descriptions, poses and velocities of two worlds. It pairs
/// objects by name, and those with no name or a shared one by order and likeness. An object that is
/// in only one is listed once, without its parts. User data is ignored.
///
/// If that finds nothing, there is no tolerance and every pair has the same id, it returns any
/// `firstDifference`, which is then in working state such as contacts.
std::vector<Difference> listDifferences(const Snapshot& first, const Snapshot& second,
                                        const DifferenceOptions& options = {});

/// Returns `listDifferences` of the first step that has any. It chooses steps, and fails, as
/// `firstDifference` does.
[[nodiscard]] Result<std::vector<Difference>> listDifferences(
    ReplayPlayer& first, ReplayPlayer& second, const DifferenceOptions& options = {});

}  // namespace keel
