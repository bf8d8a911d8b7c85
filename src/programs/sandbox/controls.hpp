// The sandbox's game: pulling a body with the pointer, walking the characters, and driving.
#pragma once

#include <map>
#include <optional>

#include "keel/debug_draw.hpp"
#include "keel/world.hpp"

namespace keel::sandbox {

/// A spring from the pointer to a point of a dynamic body.
class Pull {
 public:
  /// Grabs and returns the body under the pointer, or null. In 2D the body may be up to `slack`
  /// away.
  BodyId grab(PhysicsWorld& world, const Ray& pointer, float slack);
  void follow(const Ray& pointer);
  void release() { body_ = {}; }

  void apply(PhysicsWorld& world) const;
  std::optional<DebugLine> line(PhysicsWorld& world) const;

 private:
  BodyId body_;
  Vec3 onBody_, target_;
  float depth_{};
};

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
