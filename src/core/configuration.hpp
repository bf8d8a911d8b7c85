// What a world was made with, as far as its simulation depends on it.
#pragma once

#include <optional>
#include <string>

#include "keel/options.hpp"
#include "support/checker.hpp"

namespace keel::detail {

struct World;

/// The options are as the world resolved them.
struct Configuration {
  Dimension dimension{Dimension::Three};
  Units units{};
  SimulationPlane plane{};

  // Only an exact restore needs the rest to match.
  std::string adapter{}, adapterVersion{};
  Sleeping sleeping{};
  std::optional<float> destroyBelowHeight{}, bounceThreshold{};
  std::optional<int> solverIterations{};
};

Configuration configurationOf(const World& world);

/// Without gravity, which is state.
WorldOptions optionsFor(const Configuration& configuration);

// These refuse with `Incompatible`, naming what differs.
bool checkSameSpace(const Configuration& saved, const Configuration& own, Checker& check);
bool checkSameSolver(const Configuration& saved, const Configuration& own, Checker& check);

}  // namespace keel::detail
