// Times several integrations of a scene, which take turns frame by frame so that a change in the
// machine's speed meets them alike.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "simulation.hpp"

namespace keel::bench {

struct Contender {
  const Scene& scene;
  std::function<std::unique_ptr<Simulation>(const Scene&)> make;
};

struct Comparison {
  std::vector<double> seconds{};  ///< A frame, for each contender.
  std::string disagreement{};     ///< Empty if they all simulated what the first did.
};

/// Which of them goes first changes with each frame, and with each call.
Comparison compare(const std::vector<Contender>& contenders);

}  // namespace keel::bench
