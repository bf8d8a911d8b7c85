// What the command prints about a world that has been stepped, or two that were compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "keel/difference.hpp"
#include "keel/replay.hpp"
#include "keel/world.hpp"

namespace keel::cli {

/// A body or joint that a run took out of the world.
struct Loss {
  std::string name{};
  std::uint64_t serial{};  ///< The object's place in the scene's list, counted from 1.
  std::uint64_t step{};
};

struct BrokenJoint {
  Loss joint{};
  float force{}, torque{};
};

/// How a replay compared with its recording.
struct Verdict {
  std::size_t played{};
  bool complete{};
  bool fromEarlierRelease{};
  std::optional<Divergence> divergence{};
};

/// What a run saw that the world does not keep.
struct RunTally {
  std::size_t collisions{}, triggers{};  ///< How many of each began.
  std::vector<Loss> fallen{};            ///< Bodies removed below `destroyBelowHeight`.
  std::vector<BrokenJoint> broken{};
  double seconds{};  ///< Wall-clock time.
  std::optional<Verdict> verdict{};
};

/// Formats a run for people. The summary stays short however many bodies there are.
std::string summaryOf(PhysicsWorld& world, const RunTally& tally);

/// Formats a run for programs: one JSON object, with a body to a line. The same run always gives
/// the same bytes.
std::string jsonOf(PhysicsWorld& world, const RunTally& tally);

// Formats the result of a comparison, as text or as JSON.
std::string summaryOf(const std::optional<Difference>& difference);
std::string jsonOf(const std::optional<Difference>& difference);

}  // namespace keel::cli
