// What a comparison times: one scene, integrated into a game either through Keel or by hand.
//
// Both ways do the same job after every step. They copy the pose of each body that moved into the
// game's array, and list the pairs of bodies that began or ceased to touch.
#pragma once

#include <cstdint>
#include <keel/keel.hpp>
#include <memory>
#include <vector>

namespace keel::bench {

inline constexpr float kStepSeconds = 1.0F / 60;

/// Each body's `userData` is its index. A bare integration reads only what some scene uses.
struct Scene {
  std::vector<BodyDesc> bodies;
  bool sleep{};
  int steps{};
};

struct BodyPair {
  std::uint64_t a{}, b{};
};

/// The game's side of the integration.
struct GameState {
  std::vector<Pose> poses;             ///< By `userData`.
  std::vector<BodyPair> starts, ends;  ///< Of the last step.
};

class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Takes one step, writes the poses that moved and appends to the lists. False if it failed.
  virtual bool step(GameState& game) = 0;
};

std::unique_ptr<Simulation> throughKeel(std::unique_ptr<SolverAdapter> adapter, const Scene& scene);
std::unique_ptr<Simulation> onBareBox2d(const Scene& scene);
std::unique_ptr<Simulation> onBareJolt(const Scene& scene);

}  // namespace keel::bench
