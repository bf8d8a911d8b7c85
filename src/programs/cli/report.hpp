// What the command prints about a world that has been stepped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "keel/io/script.hpp"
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
  std::vector<io::CheckResult> expectations{};
  std::optional<std::vector<std::string>> events{};  ///< The JSON keys of each, if asked for.
};

/// Formats a run for people. The summary stays short however many bodies there are.
std::string summaryOf(PhysicsWorld& world, const RunTally& tally);

/// Formats a run for programs: one JSON object, with a body to a line. The same run always gives
/// the same bytes.
std::string jsonOf(const PhysicsWorld& world, const RunTally& tally);

}  // namespace keel::cli
