// A character finds its way over hills, round a chasm and up some stairs.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <keel/nav/agent.hpp>
#include <keel/terrain.hpp>

using keel::Vec3;

namespace {

constexpr float kDt = 1.0F / 60;
constexpr float kSpeed = 3;
constexpr Vec3 kGoal{15, 1.2F, -6};

// 40 m by 24 m. The hills die away before the stairs, which lead to a deck at the goal.
keel::TerrainDesc makeLevel() {
  keel::TerrainDesc level{.name = "valley", .heightField = {41, 25, {}, {40, 1, 24}}};
  for (int row = -12; row <= 12; ++row) {
    for (int column = -20; column <= 20; ++column) {
      const auto x = static_cast<float>(column);
      const auto z = static_cast<float>(row);
      const float hills = std::sin(0.4F * x) * std::cos(0.3F * z);
      level.heightField.heights.push_back(hills * std::clamp((8 - x) / 6, 0.0F, 1.0F));
    }
  }
  for (int stair = 1; stair <= 5; ++stair) {
    const auto count = static_cast<float>(stair);
    level.hulls.push_back({.shape = keel::Box{{1, 0.1F * count, 0.2F}},
                           .offset = {{15, 0.1F * count, -1.8F - 0.4F * count}}});
  }
  level.hulls.push_back({.shape = keel::Box{{2, 0.6F, 2}}, .offset = {{15, 0.6F, -6}}});
  return level;
}

}  // namespace

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeJoltAdapter()).value();
  const keel::RigidBody terrain = keel::addTerrain(world, makeLevel()).value();
  const Vec3 start = keel::terrainSurface(world, terrain, {-17, 0, -8})->value().point;
  const keel::CharacterDesc walker{.position = start + Vec3{0, 0.1F, 0}};
  const keel::Character character = world.addCharacter(walker).value();

  keel::nav::NavMesh mesh = keel::nav::NavMesh::bake(world, {.character = walker}).value();
  keel::nav::Agent agent;
  agent.setGoal(mesh, kGoal);

  int bakes = 1;
  float fall = 0;
  keel::nav::Steering steering;
  while (!steering.arrived && world.time() < 40) {
    // After a second, a chasm opens across the way.
    const keel::TerrainRegion chasm{
        .column = 18, .columns = 2, .rows = 18, .heights = {keel::kHole}};
    if (world.stepCount() == 60 && !keel::editTerrain(world, terrain, chasm)) return 1;
    if (mesh.update(world).value() > 0) ++bakes;

    steering = agent.steer(mesh, character.position()).value();
    fall = (character.grounded() ? 0 : fall) + 9.81F * kDt;
    const Vec3 walk = steering.direction * std::min(kSpeed, steering.distance / kDt);
    character.moveAndSlide(walk - Vec3{0, fall, 0}, kDt);
    world.step(kDt);
  }

  const Vec3 feet = character.position();
  std::printf("After %.1f s and %d bakes the character is at (%.2f, %.2f, %.2f)\n", world.time(),
              bakes, feet.x, feet.y, feet.z);
  return steering.arrived && bakes == 2 && keel::length(feet - kGoal) < 0.2F ? 0 : 1;
}
