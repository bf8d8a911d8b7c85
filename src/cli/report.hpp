// What `keel run` prints about a world that has been stepped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "keel/world.hpp"

namespace keel::cli {

/// A body or joint that a run took out of the world.
struct Loss {
  std::string name{};
  std::uint64_t serial{};  ///< Its place in the scene's list, counted from 1.
  std::uint64_t step{};
};

struct BrokenJoint {
  Loss joint{};
  float force{}, torque{};
};

/// What a run saw that the world does not keep.
struct RunTally {
  std::size_t collisions{}, triggers{};  ///< How many began.
  std::vector<Loss> fallen{};            ///< Bodies removed below `destroyBelowHeight`.
  std::vector<BrokenJoint> broken{};
  double seconds{};  ///< By the clock.
};

/// For people. It stays short however many bodies there are.
std::string summaryOf(PhysicsWorld& world, const RunTally& tally);

/// For programs: one object, with a body to a line. The same run always gives the same bytes.
std::string jsonOf(PhysicsWorld& world, const RunTally& tally);

}  // namespace keel::cli
