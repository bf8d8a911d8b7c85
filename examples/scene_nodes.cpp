// A lift that the game animates carries a crate that the solver moves, both inside a placed room.
#include <cmath>
#include <cstdio>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <keel/scene/graph.hpp>

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeJoltAdapter()).value();
  keel::scene::Graph graph(world);

  const keel::scene::Node room = *graph.addNode({.name = "room", .transform = {{50, 10, 0}}});
  const keel::scene::Node lift =
      *graph.addNode({.name = "lift",
                      .parent = room,
                      .body = keel::BodyDesc{.type = keel::BodyType::KinematicPosition}});
  graph.addNode({.name = "deck",
                 .parent = lift,
                 .transform = {{0, -0.1F, 0}},
                 .collider = keel::ColliderDesc{.shape = keel::Box{{2, 0.1F, 2}}}});
  const keel::scene::Node crate =
      *graph.addNode({.name = "crate",
                      .parent = room,
                      .transform = {{0, 1, 0}},
                      .body = keel::BodyDesc{.type = keel::BodyType::Dynamic},
                      .collider = keel::ColliderDesc{.shape = keel::Box{{0.5F, 0.5F, 0.5F}}}});
  graph.addBody(lift);  // with the deck, which it finds below it
  graph.addBody(crate);

  keel::scene::Node landedOn;
  const keel::Subscription landing = crate.on<keel::CollisionStart>(
      [&](const keel::CollisionStart& event) { landedOn = graph.colliderNodeOf(event.a); });

  for (int step = 1; step <= 120; ++step) {
    lift.setTransform({{0, static_cast<float>(step) / 60, 0}});
    graph.step(1.0F / 60);
  }

  const float height = crate.transform().position.y;
  std::printf("The crate is %.2f m above the room's floor\n", height);
  return landedOn.name() == "deck" && std::abs(height - 2.5F) < 0.05F ? 0 : 1;
}
