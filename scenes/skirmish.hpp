// A small game for netcode: characters that run, jump and shoot among crates, and a car that the
// first player also drives. It serves both dimensions.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <keel/keel.hpp>
#include <keel/net.hpp>
#include <utility>
#include <vector>

#include "car.hpp"
#include "pile.hpp"

namespace keel::scenes {

struct Pad {
  float run{};
  std::int8_t strafe{};
  bool jump{}, fire{};
};

/// What a player presses in a frame. It changes a few times a second.
inline Pad padOf(int player, std::uint64_t frame) {
  const auto roll = [player](std::uint64_t turn) {
    const std::uint64_t bits =
        (turn * 8 + static_cast<std::uint64_t>(player) + 1) * 0x9E3779B97F4A7C15;
    return static_cast<int>((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9 >> 44);
  };
  return {static_cast<float>(roll(frame / 17) % 5 - 2) / 2,
          static_cast<std::int8_t>(roll(frame / 29) % 3 - 1), roll(frame) % 50 == 0,
          roll(frame) % 23 == 1};
}

struct Shot {
  int player{};
  BodyId bullet{};
  Vec3 from{};
};

class Skirmish {
 public:
  static constexpr float kDt = 1.0F / 60;

  struct Fighter {
    BodyId body{};
    float facing{1};
    std::int32_t hits{};

    void describe(net::Archive& archive) { archive("body", body)("facing", facing)("hits", hits); }
  };

  struct Bullet {
    BodyId body{};
    std::uint64_t expires{};
  };

  explicit Skirmish(PhysicsWorld& world) : world_(world), dimension_(*world.options().dimension) {
    world.addBody(floorSlab(dimension_, 40));
    for (const Vec3 side : {Vec3{14, 0}, Vec3{-14, 0}, Vec3{0, 0, 5}, Vec3{0, 0, -5}}) {
      const Vec3 half = side.z == 0 ? Vec3{1, 9, 6} : Vec3{15, 9, 1};
      if (side.z == 0 || dimension_ == Dimension::Three)
        world.addBody({.position = side, .colliders = {{.shape = block(dimension_, half)}}});
    }
    for (int crate = 0; crate < 6; ++crate) {
      world.addBody({.name = "crate",
                     .type = BodyType::Dynamic,
                     .position = {static_cast<float>(crate) * 4 - 10, 0.4F},
                     .mass = 10,
                     .colliders = {{.shape = block(dimension_, {0.4F, 0.4F, 0.4F})}}});
    }
    world.addBody(
        {.position = {0, 14}, .colliders = {{.shape = block(dimension_, {400, 1, 400})}}});
    car_ = *world.addBody(carBody(dimension_, {0, 15}));
    world.addVehicle(car(car_));
    bullets.reserve(256);
  }

  net::Game<Pad> game(int players) {
    return {
        .players = players,
        .advance = [this](const net::Frame<Pad>& frame) { advance(frame); },
        .state =
            [this](net::Archive& archive) { archive("fighters", fighters)("bullets", bullets); },
        .predict =
            [](const Pad& last) {
              return Pad{last.run, last.strafe};
            }};
  }

  void advance(const net::Frame<Pad>& frame) {
    for (int player = 0; player < frame.players(); ++player) play(frame, player);
    const bool isFar =
        std::abs(world_.body(car_).position().x) + std::abs(world_.body(car_).position().z) > 300;
    if (isFar) world_.body(car_).teleport({0, 16}, {});
    world_.vehicle(car_).setInput({.throttle = std::clamp(frame.input(0).run, -1.0F, 1.0F),
                                   .steering = frame.input(0).strafe > 0 ? 0.5F : 0});
    world_.step(kDt);
    for (const CollisionStart& hit : world_.events<CollisionStart>()) {
      for (Fighter& fighter : fighters) fighter.hits += hit.a.body == fighter.body ? 1 : 0;
    }
    std::erase_if(bullets, [&](const Bullet& bullet) {
      return bullet.expires == frame.number() && world_.removeBody(bullet.body);
    });
  }

  std::array<Fighter, net::kMaxPlayers> fighters{};
  std::vector<Bullet> bullets;

 private:
  void play(const net::Frame<Pad>& frame, int player) {
    Fighter& fighter = fighters[static_cast<std::size_t>(player)];
    if (!frame.present(player)) {
      if (fighter.body) world_.removeBody(std::exchange(fighter.body, {}));
      return;
    }
    if (!fighter.body)
      fighter.body = *world_.addCharacter({.position = {static_cast<float>(player) * 3 - 11, 2}});
    const Character hero = world_.character(fighter.body);
    const Pad pad = frame.input(player);
    const float run = std::clamp(pad.run, -1.0F, 1.0F);
    const float rise = pad.jump && hero.grounded() ? 5 : hero.velocity().y - 9.81F * kDt;
    const float across = dimension_ == Dimension::Two ? 0 : std::clamp<float>(pad.strafe, -1, 1);
    hero.moveAndSlide({4 * run, rise, 2 * across}, kDt);
    if (run != 0) fighter.facing = run > 0 ? 1 : -1;
    if (!pad.fire) return;

    const Vec3 muzzle = hero.position() + Vec3{fighter.facing * 0.6F, 1};
    const Shape ball = dimension_ == Dimension::Two ? Shape(Circle{0.1F}) : Shape(Sphere{0.1F});
    const BodyId bullet = *world_.addBody({.type = BodyType::Dynamic,
                                           .position = muzzle,
                                           .linearVelocity = {fighter.facing * 15, 1},
                                           .mass = 0.2F,
                                           .colliders = {{.shape = ball}}});
    bullets.push_back({bullet, frame.number() + 45});
    frame.emit(Shot{player, bullet, muzzle});
  }

  PhysicsWorld& world_;
  Dimension dimension_;
  BodyId car_;
};

}  // namespace keel::scenes
