// A lift that the game animates carries a crate that the solver moves, both inside a placed room.
#include <cmath>
#include <cstdio>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <keel/scene/graph.hpp>

int main() {
  using namespace keel;
  PhysicsWorld world = PhysicsWorld::create(makeJoltAdapter()).value();
  scene::Graph graph(world);

  const scene::Node room = *graph.addNode({.name = "room", .transform = {{50, 10, 0}}});
  const scene::Node lift = *graph.addNode(
      {.name = "lift", .parent = room, .body = BodyDesc{.type = BodyType::KinematicPosition}});
  graph.addNode({.name = "deck",
                 .parent = lift,
                 .transform = {{0, -0.1F, 0}},
                 .collider = ColliderDesc{.shape = Box{{2, 0.1F, 2}}}});
  const scene::Node crate =
      *graph.addNode({.name = "crate",
                      .parent = room,
                      .transform = {{0, 1, 0}},
                      .body = BodyDesc{.type = BodyType::Dynamic},
                      .collider = ColliderDesc{.shape = Box{{0.5F, 0.5F, 0.5F}}}});
  graph.addBody(lift);  // with the deck, which it finds below it
  graph.addBody(crate);

  scene::Node landedOn;
  const Subscription landing = crate.on<CollisionStart>(
      [&](const CollisionStart& event) { landedOn = graph.colliderNodeOf(event.a); });

  for (int step = 1; step <= 120; ++step) {
    lift.setTransform({{0, static_cast<float>(step) / 60, 0}});
    graph.step(1.0F / 60);
  }

  const float height = crate.transform().position.y;
  std::printf("The crate is %.2f m above the room's floor\n", height);
  return landedOn.name() == "deck" && std::abs(height - 2.5F) < 0.05F ? 0 : 1;
}
