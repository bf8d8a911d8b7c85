// A platformer for two, in pixels with Y down. It knows nothing of the network or the screen.
#pragma once

#include <array>
#include <bitset>
#include <keel/keel.hpp>
#include <keel/net.hpp>
#include <vector>

#include "../input.hpp"

namespace games {

inline constexpr float kTile = 32;  // pixels, and one metre

/// The parts of the level that the rules refer to.
struct CaveLevel {
  enum Tile : std::uint8_t { Air, Rock, RockUp, RockDown, Deck, Dirt, DirtUp, DirtDown };
  enum Group : std::uint8_t { Solid = 1, Rope = 2, Flesh = 4, Blade = 8 };

  static constexpr keel::Aabb kPool{{28 * kTile, 12.2F * kTile}, {48 * kTile, 15 * kTile}};

  struct Lift {
    keel::BodyId body;
    keel::Vec3 from, to;
  };

  explicit CaveLevel(keel::PhysicsWorld& world);

  keel::ColliderId map;
  std::vector<Lift> lifts;
  keel::BodyId flag;
  std::array<keel::BodyId, 2> heroes;
};

class Cave {
 public:
  Cave();

  /// Returns a timeline of this game, which must then stay where it is.
  keel::net::Timeline<Buttons> start();

  std::vector<Goal> goals() const;

  keel::PhysicsWorld world;
  const CaveLevel level{world};

 private:
  enum Deed : std::uint8_t { Dug, Rode, Swung, Swam, Hit, FirstHome, SecondHome, Count };

  struct Player {
    Buttons last;
    int swordFrames{};
    float facing{1};
    keel::JointId grip;
  };

  void advance(const keel::net::Frame<Buttons>& frame);
  void useSword(keel::Character hero, Player& player, Buttons buttons);
  void useRope(keel::Character hero, Player& player, Buttons buttons);
  void move(keel::Character hero, const Player& player, Buttons buttons);
  void touch(const keel::TriggerEnter& event);

  std::array<Player, 2> players_;
  std::bitset<Count> deeds_;
};

}  // namespace games
