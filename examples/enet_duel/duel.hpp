// The game: two tanks push and shoot for three seconds. It knows nothing of the network.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <keel/box2d.hpp>
#include <keel/keel.hpp>
#include <keel/net.hpp>

struct Input {
  float push{};
  bool fire{};
};

struct GameOver {
  std::array<int, 2> hits{};
  std::uint64_t hash{};
};

struct Duel {
  static constexpr std::uint64_t kLastFrame = 180;

  Duel() {
    world.addBody({.position = {0, -1}, .colliders = {{.shape = keel::Rectangle{{200, 1}}}}});
    for (std::size_t side = 0; side < 2; ++side) {
      tanks[side] = *world.addBody({.type = keel::BodyType::Dynamic,
                                    .position = {side == 0 ? -6.0F : 6.0F, 0.5F},
                                    .colliders = {{.shape = keel::Rectangle{{0.8F, 0.5F}}}}});
    }
  }

  void advance(const keel::net::Frame<Input>& frame) {
    for (std::size_t side = 0; side < 2; ++side) control(side, frame.input(static_cast<int>(side)));
    world.step(1.0F / 60);
    for (const keel::CollisionStart& hit : world.events<keel::CollisionStart>()) {
      if (hit.b.bodyUserData != kShell || !world.removeBody(hit.b.body)) continue;
      for (std::size_t side = 0; side < 2; ++side)
        hits[side] += hit.a.body == tanks[1 - side] ? 1 : 0;
    }
    if (frame.number() == kLastFrame) frame.emit(GameOver{hits, world.stateHash()});
  }

  keel::PhysicsWorld world{*keel::PhysicsWorld::create(keel::makeBox2dAdapter())};
  std::array<keel::BodyId, 2> tanks;
  std::array<int, 2> hits{};

 private:
  static constexpr std::uint64_t kShell = 1;

  void control(std::size_t side, Input input) {
    const keel::RigidBody tank = world.body(tanks[side]);
    tank.applyForce({12 * std::clamp(input.push, -1.0F, 1.0F), 0});
    if (!input.fire) return;
    const float facing = side == 0 ? 1 : -1;
    world.addBody({.type = keel::BodyType::Dynamic,
                   .position = tank.position() + keel::Vec3{facing * 1.3F, 0.15F * facing},
                   .linearVelocity = {facing * 40, 1.5F},
                   .userData = kShell,
                   .colliders = {{.shape = keel::Circle{0.1F}}}});
  }
};

/// Stands in for a gamepad.
inline Input readPad(int side, std::uint64_t frame) {
  const std::uint64_t rhythm = side == 0 ? 11 : 17;
  return {.push = frame / (3 * rhythm) % 2 == 0 ? 1.0F : -1.0F, .fire = frame % rhythm == 0};
}
