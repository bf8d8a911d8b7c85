// Drops a ball on a floor and prints where it comes to rest.
#include <cmath>
#include <cstdio>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeJoltAdapter()).value();

  world.addBody({.name = "floor",
                 .position = {0, -0.5F, 0},
                 .colliders = {{.shape = keel::Box{.halfExtents = {10, 0.5F, 10}}}}});

  const keel::BodyDesc ballDesc{.name = "ball",
                                .type = keel::BodyType::Dynamic,
                                .position = {0, 5, 0},
                                .colliders = {{.shape = keel::Sphere{.radius = 0.5F}}}};
  const keel::RigidBody ball = world.addBody(ballDesc).value();

  for (int step = 0; step < 180; ++step) world.step(1.0F / 60);

  const float height = ball.position().y;
  std::printf("The ball rests at y = %.2f\n", height);
  return std::abs(height - 0.5F) < 0.02F ? 0 : 1;
}
