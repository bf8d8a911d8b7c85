// Times a scene through Keel and on the bare solver, and checks that the two did the same work.
#pragma once

#include <string>

#include "simulation.hpp"

namespace keel::bench {

struct Comparison {
  double keelSeconds{}, bareSeconds{};  ///< Over all the scene's steps.
  std::string disagreement;             ///< Why the times cannot be compared, or empty.
};

/// The two take turns step by step, so that a change in the machine's speed meets both alike.
Comparison compare(const Scene& scene, Simulation& keel, Simulation& bare);

}  // namespace keel::bench
