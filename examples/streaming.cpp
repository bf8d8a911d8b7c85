// A ball rolls 30 km along a road that is cooked on another thread, a stretch ahead of it, while
// the origin follows it.
#include <cmath>
#include <cstdio>
#include <deque>
#include <future>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>

constexpr float kStretch = 500;

// A real game would read a file here.
keel::Shape loadStretch(const keel::PhysicsWorld& world) {
  const keel::Shape road = keel::TriangleMesh{
      {{0, 0, -9}, {0, 0, 9}, {kStretch, 0, 9}, {kStretch, 0, -9}}, {0, 1, 2, 0, 2, 3}};
  return world.cookShape(road) ? road : keel::Shape{};
}

int main() {
  keel::PhysicsWorld world = *keel::PhysicsWorld::create(keel::makeJoltAdapter());
  const keel::RigidBody ball = *world.addBody({.type = keel::BodyType::Dynamic,
                                               .position = {1, 1, 0},
                                               .linearVelocity = {100, 0, 0},
                                               .angularVelocity = {0, 0, -100},
                                               .colliders = {{.shape = keel::Sphere{1}}}});
  std::deque<keel::BodyId> road{*world.addBody({.colliders = {{.shape = loadStretch(world)}}})};

  while (world.origin()[0] < 30'000 && ball.position().y > 0) {
    std::future<keel::Shape> next = std::async(std::launch::async, loadStretch, std::cref(world));
    const auto rollTo = [&](float x) {
      while (ball.position().x < x && ball.position().y > 0) world.step(1.0F / 60);
    };
    rollTo(kStretch / 2);
    road.push_back(
        *world.addBody({.position = {kStretch, 0, 0}, .colliders = {{.shape = next.get()}}}));
    rollTo(kStretch + 10);

    world.removeBody(road.front());
    road.pop_front();
    world.shiftOrigin({kStretch, 0, 0});
  }

  std::printf("The ball is %.0f m from where it began, at x = %.1f, y = %.2f\n",
              world.origin()[0] + ball.position().x, ball.position().x, ball.position().y);
  return world.origin()[0] >= 30'000 && std::abs(ball.position().y - 1) < 0.5F ? 0 : 1;
}
