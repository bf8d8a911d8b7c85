// Uses each component that it was linked with, and says so if that worked.
#include <cmath>
#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <memory>
#include <utility>

#ifdef GAME_HAS_IO
#include <keel/io/scene_file.hpp>
#endif

namespace {

[[maybe_unused]] bool ballLands(std::unique_ptr<keel::SolverAdapter> adapter,
                                const keel::Shape& floor, const keel::Shape& ball) {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(std::move(adapter)).value();
  world.addBody({.position = {0, -1}, .colliders = {{.shape = floor}}});
  const keel::BodyDesc desc{
      .type = keel::BodyType::Dynamic, .position = {0, 2}, .colliders = {{.shape = ball}}};
  const keel::RigidBody body = world.addBody(desc).value();

  int landings = 0;
  const keel::Subscription counter =
      body.on<keel::CollisionStart>([&](const keel::CollisionStart&) { ++landings; });
  for (int step = 0; step < 120; ++step) world.step(1.0F / 60);

  // Solvers let resting bodies sink or hover by a few millimetres.
  return landings == 1 && std::abs(body.position().y - 0.5F) < 0.02F;
}

#ifdef GAME_HAS_IO
bool readsScenes() {
  const auto scene = keel::io::parseScene(R"({"version": 1, "dimension": 2, "bodies": [{}]})");
  return scene && scene->bodies.size() == 1 && !keel::io::parseScene("{ not a scene");
}
#endif

void report(const char* component, bool works) {
  std::printf("%s %s\n", component, works ? "works" : "is broken");
}

}  // namespace

int main() {
  report("keel", keel::length({3, 4}) == 5);
#ifdef GAME_HAS_BOX2D
  report("box2d", ballLands(keel::makeBox2dAdapter(), keel::Rectangle{{5, 1}}, keel::Circle{0.5F}));
#endif
#ifdef GAME_HAS_JOLT
  report("jolt", ballLands(keel::makeJoltAdapter(), keel::Box{{5, 1, 5}}, keel::Sphere{0.5F}));
#endif
#ifdef GAME_HAS_IO
  report("io", readsScenes());
#endif
}
