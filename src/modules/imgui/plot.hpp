// The values of the selected object in each step, to plot over the timeline.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "timeline.hpp"

namespace keel::detail::panel {

enum class Quantity {
  Speed,
  X,
  Y,
  Z,
  VelocityX,
  VelocityY,
  VelocityZ,
  Spin,
  Rpm,
  JointPosition,
  Force,
  Torque,
};

inline constexpr std::array kQuantityNames{"speed",
                                           "position.x",
                                           "position.y",
                                           "position.z",
                                           "linearVelocity.x",
                                           "linearVelocity.y",
                                           "linearVelocity.z",
                                           "angular speed",
                                           "rpm",
                                           "position",
                                           "force",
                                           "torque"};

/// Returns what can be plotted of an object.
std::vector<Quantity> quantitiesOf(PhysicsWorld& world, PanelSelection object);

class Plot {
 public:
  struct Sample {
    std::uint64_t step{};
    std::array<float, kQuantityNames.size()> values{};  ///< NaN for one that is not known.
  };

  /// If the object is another than before, starts again from what the timeline holds of it. A
  /// snapshot has its motion, but not a joint's load or an engine's speed.
  void follow(PanelSelection object, const Timeline& timeline);

  /// Samples the world, and drops any later steps.
  void noteStep(PhysicsWorld& world);

  /// In ascending step.
  const std::deque<Sample>& samples() const { return samples_; }

 private:
  PanelSelection object_;
  std::deque<Sample> samples_;
};

}  // namespace keel::detail::panel
