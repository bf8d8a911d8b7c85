// An EnTT game with a transform of its own: a lamp's cord snaps, and the lamp smashes on the floor.
#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/ecs/binding.hpp>
#include <keel/keel.hpp>

struct Sprite {
  float x{}, y{}, angle{};
};

template <>
struct keel::ecs::TransformTraits<Sprite> {
  static keel::Pose read(const Sprite& sprite) {
    return {{sprite.x, sprite.y}, keel::Quat::fromAngle(sprite.angle)};
  }
  static void write(Sprite& sprite, const keel::Pose& pose) {
    sprite = {pose.position.x, pose.position.y, pose.rotation.angle()};
  }
};

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeBox2dAdapter()).value();
  entt::registry registry;
  keel::ecs::Binding<Sprite> physics(registry, world);

  const entt::entity ground = registry.create();
  registry.emplace<Sprite>(ground, 0.0F, -0.5F);
  registry.emplace<keel::ecs::Body>(
      ground, keel::BodyDesc{.colliders = {{.shape = keel::Rectangle{{10, 0.5F}}}}});

  const entt::entity lamp = registry.create();
  registry.emplace<Sprite>(lamp, 0.0F, 3.0F);
  registry.emplace<keel::ecs::Body>(lamp, keel::BodyDesc{.type = keel::BodyType::Dynamic,
                                                         .mass = 1.0F,
                                                         .colliders = {{keel::Circle{0.25F}}}});

  const entt::entity cord = registry.create();
  registry.emplace<keel::ecs::Joint>(cord, keel::ecs::Joint{.entityA = lamp,
                                                            .desc = {.kind = keel::RopeJoint{1},
                                                                     .anchorB = keel::Vec3{0, 4},
                                                                     .breakForce = 50}});

  const keel::Subscription smash =
      physics.on<keel::CollisionStart>([&](const keel::CollisionStart& event) {
        if (keel::ecs::entityOf(event.b) != lamp) return;
        std::printf("The lamp smashed at y = %.2f\n", registry.get<Sprite>(lamp).y);
        registry.destroy(lamp);
      });

  for (int step = 0; step < 60; ++step) physics.step(1.0F / 60);
  const bool held = registry.valid(cord);

  registry.patch<keel::ecs::Body>(lamp, [](keel::ecs::Body& body) { body.desc.mass = 20.0F; });
  for (int step = 0; step < 60; ++step) physics.step(1.0F / 60);
  return held && !registry.valid(cord) && !registry.valid(lamp) && world.bodyCount() == 1 ? 0 : 1;
}
