// Reacts to events in both ways: a listener that edits the world, and polling after each step.
#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/keel.hpp>

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeBox2dAdapter()).value();

  world.addBody({.name = "ground",
                 .position = {0, -0.5F},
                 .colliders = {{.shape = keel::Rectangle{.halfExtents = {10, 0.5F}}}}});
  world.addBody({.name = "coin",
                 .position = {0, 2},
                 .colliders = {{.shape = keel::Circle{.radius = 0.2F}, .sensor = true}}});
  world.addBody({.name = "player",
                 .type = keel::BodyType::Dynamic,
                 .position = {0, 4},
                 .colliders = {{.shape = keel::Circle{.radius = 0.5F}}}});

  // A listener may remove bodies. It stays connected for as long as its subscription lives.
  int coins = 0;
  const keel::Subscription pickUp =
      world.on<keel::TriggerEnter>([&](const keel::TriggerEnter& event) {
        std::printf("%.2f s: picked up a coin\n", world.time());
        world.removeBody(event.sensor.body);
        ++coins;
      });

  int landings = 0;
  for (int step = 0; step < 120; ++step) {
    world.step(1.0F / 60);
    for (const keel::CollisionStart& event : world.events<keel::CollisionStart>()) {
      std::printf("%.2f s: landed at %.1f m/s\n", world.time(), length(event.relativeVelocity));
      ++landings;
    }
  }
  return coins == 1 && landings == 1 && world.bodyCount() == 2 ? 0 : 1;
}
