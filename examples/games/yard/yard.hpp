// A yard to walk and drive about in, in metres. It knows nothing of the screen.
#pragma once

#include <bitset>
#include <keel/keel.hpp>
#include <keel/nav/crowd.hpp>
#include <keel/nav/nav_mesh.hpp>
#include <keel/ragdoll.hpp>
#include <vector>

#include "../input.hpp"

namespace games {

/// The parts of the level that the rules refer to.
struct YardLevel {
  static constexpr float kRiverX = 16, kBankWidth = 5;
  static constexpr float kWaterLevel = -0.4F;
  static constexpr keel::Vec3 kDoorway{-20, 0, 8}, kGuardPost{30, 0, 0};

  explicit YardLevel(keel::PhysicsWorld& world);

  keel::Character hero;
  std::vector<keel::Character> followers;
  keel::Joint door;
  keel::Vehicle car;
  keel::RigidBody raft;
  keel::RagdollDesc figure;
  keel::Ragdoll guard;
  keel::Joint guardsBalance;
};

class Yard {
 public:
  static constexpr float kDt = 1.0F / 60;

  Yard();

  void advance(Buttons buttons);

  /// The body that the player is moving.
  keel::RigidBody avatar() { return isDriving_ ? world.body(level.car) : level.hero.body(); }
  std::vector<Goal> goals() const;

  keel::PhysicsWorld world;
  const YardLevel level{world};

 private:
  enum Deed : std::uint8_t { Followed, Pushed, Crossed, Felled, Count };

  void act();
  void leadFollowers();
  void animateGuard();
  void judge();

  keel::nav::NavMesh mesh_;
  keel::nav::MarkId shutDoor_;
  keel::nav::Crowd crowd_;
  keel::Vec3 raftMooring_{level.raft.position()};
  Buttons last_;
  bool isDoorOpen_{}, isDriving_{}, isGuardHit_{};
  std::bitset<Count> deeds_;
};

}  // namespace games
