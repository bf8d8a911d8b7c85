// The sandbox's game: walking the characters, and driving.
#pragma once

#include <map>
#include <optional>

#include "keel/world.hpp"

namespace keel::sandbox {

/// Returns the world's up, against gravity. A version 1 scene has +Y for its up whichever way
/// things fall.
Vec3 seenUp(const PhysicsWorld& world);

/// Moves the characters, which patrol back and forth until a key is pressed.
class Walkers {
 public:
  void steer(Vec3 direction, bool jump);
  void move(PhysicsWorld& world, float dt);

 private:
  struct Patrol {
    Vec3 airVelocity;
    float heading{1}, stuckFor{};
  };

  std::map<BodyId, Patrol> patrols_;
  std::optional<Vec3> steered_;
  bool jump_{};
};

/// Gives the keys to every vehicle. Until one is pressed, each keeps the input that it has.
class Drivers {
 public:
  void steer(Vec3 direction, bool handbrake);
  void drive(PhysicsWorld& world);

 private:
  Vec3 direction_;
  bool handbrake_{}, changed_{};
};

}  // namespace keel::sandbox
