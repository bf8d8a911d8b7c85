// What a comparison times: one scene, integrated into a game either through Keel or by hand.
//
// Both ways do the same job after every step. They copy the pose of each body that moved into the
// game's array, and list the pairs of bodies that began or ceased to touch or to overlap a sensor.
#pragma once

#include <cstdint>
#include <functional>
#include <keel/keel.hpp>
#include <memory>
#include <span>
#include <vector>

namespace keel::bench {

inline constexpr float kStepSeconds = 1.0F / 60;

/// About Z, between two bodies that do not collide.
struct Hinge {
  std::uint32_t a{}, b{};
  Vec3 anchor{};
};

/// Each body has one box, and its index as its `userData`. A bare integration reads only what some
/// scene uses.
struct Scene {
  std::vector<BodyDesc> bodies{};
  std::vector<Hinge> hinges{};
  bool sleep{};
  bool continuous{};      ///< A bare solver turns its own continuous collision on.
  bool solverDefaults{};  ///< A bare solver keeps its own default settings, and not Keel's.
  int threads{1};

  int warmUp{};  ///< Steps that are not timed.
  int frames{};  ///< That are.

  /// If there are any, a frame casts these instead of stepping.
  std::vector<Ray> rays{};

  /// Before each step, this many bodies are removed and added anew, the oldest first.
  std::size_t respawned{};

  bool timesLoading{};  ///< Whether making the world and adding the bodies count.

  /// The last bodies, whose contacts are not compared: Jolt ends a sleeper's, and Keel does not.
  std::size_t sleepers{};
};

struct BodyPair {
  std::uint64_t a{}, b{};
};

struct RayHit {
  std::uint64_t body{};
  Vec3 point{}, normal{};
};

/// The game's side of the integration. The lists are of the last frame.
struct GameState {
  std::vector<Pose> poses;  ///< By `userData`.
  std::vector<BodyPair> starts, ends;
  std::vector<RayHit> hits;
};

class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Takes one step, writes the poses that moved and appends to the lists. False if it failed.
  virtual bool step(GameState& game) = 0;

  /// Appends the nearest hit of each that has one.
  virtual void cast(std::span<const Ray> rays, GameState& game) = 0;

  /// Removes these bodies of the scene, and adds them as they began.
  virtual void respawn(std::span<const BodyDesc> bodies) = 0;
};

std::unique_ptr<Simulation> throughKeel(std::unique_ptr<SolverAdapter> adapter, const Scene& scene);
std::unique_ptr<Simulation> onBareBox2d(const Scene& scene);
std::unique_ptr<Simulation> onBareJolt(const Scene& scene);

/// Has Jolt cook and save the mesh. Each call of the result restores it from those bytes.
std::function<void()> bareJoltRestore(const TriangleMesh& mesh);

}  // namespace keel::bench
