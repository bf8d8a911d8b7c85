// What `keel run` prints about a world that has been stepped.
#pragma once

#include <cstddef>
#include <string>

#include "keel/world.hpp"

namespace keel::cli {

/// What a run saw that the world does not keep.
struct RunTally {
  std::size_t collisions{}, triggers{};  ///< How many began.
  std::size_t fallen{};                  ///< Bodies removed below `destroyBelowHeight`.
  double seconds{};                      ///< By the clock.
};

/// For people. It stays short however many bodies there are.
std::string summaryOf(PhysicsWorld& world, const RunTally& tally);

/// For programs: one object, with a body to a line. The same run always gives the same bytes.
std::string jsonOf(PhysicsWorld& world);

}  // namespace keel::cli
