// How far a body can get in one step.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Returns whether the core can take a body's step again, when the solver got it wrong.
inline bool canRetake(const World& world) {
  return world.capabilities.queries.contains(QueryType::Overlap);
}

struct StepLimits {
  float distance{kInfinity}, angle{kInfinity};
};

/// Returns the solver's limits, unless the core lifts them.
inline StepLimits mostPerStep(const World& world) {
  if (canRetake(world)) return {};
  const auto parts = static_cast<float>(world.options.subSteps);
  return {world.capabilities.limits.maxDistancePerStep * parts,
          world.capabilities.limits.maxAnglePerStep * parts};
}

}  // namespace keel::detail
