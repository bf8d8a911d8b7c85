#include <algorithm>
#include <cmath>
#include <keel/portable_math.hpp>
#include <keel/terrain.hpp>

#include "../../../scenes/car.hpp"
#include "../../../scenes/humanoid.hpp"
#include "yard.hpp"

namespace games {
namespace {

using keel::Vec3;

constexpr float kRiverX = YardLevel::kRiverX;
constexpr float kBankWidth = YardLevel::kBankWidth;

// It is flat, apart from hills in the middle and the bed of a river.
float heightAt(float x, float z) {
  const float hills = std::clamp((8 - std::abs(x + 1)) / 4, 0.0F, 1.0F);
  const float bed = std::clamp((kBankWidth - std::abs(x - kRiverX)) / 3, 0.0F, 1.0F);
  return 0.45F * hills * keel::portable::sin(0.7F * x) * keel::portable::cos(0.3F * z) - 1.3F * bed;
}

void addGround(keel::PhysicsWorld& world) {
  keel::HeightField field{.columns = 81, .rows = 41, .scale = {80, 1, 40}};
  for (int z = -20; z <= 20; ++z) {
    for (int x = -40; x <= 40; ++x)
      field.heights.push_back(heightAt(static_cast<float>(x), static_cast<float>(z)));
  }
  keel::addTerrain(world, {.name = "ground", .heightField = field, .friction = 0.9F}).value();
  world.addField({.name = "river",
                  .law = keel::WaterField{},
                  .volume = keel::FieldVolume{keel::Box{{kBankWidth, 0.6F, 20}},
                                              {{kRiverX, YardLevel::kWaterLevel - 0.6F, 0}}}});

  keel::BodyDesc fence{.name = "fence"};
  for (const float side : {-1.0F, 1.0F}) {
    fence.colliders.push_back({keel::Box{{0.2F, 1.5F, 20}}, {{40 * side, 0, 0}}});
    fence.colliders.push_back({keel::Box{{40, 1.5F, 0.2F}}, {{0, 0, 20 * side}}});
  }
  world.addBody(fence);
}

void addBridge(keel::PhysicsWorld& world) {
  constexpr int kPlanks = 16;
  constexpr float kWidth = 2 * kBankWidth / kPlanks;
  keel::BodyId last;
  Vec3 edge{kRiverX - kBankWidth, 0.06F, 0};
  for (int plank = 0; plank < kPlanks; ++plank, edge.x += kWidth) {
    const keel::BodyId next = *world.addBody(
        {.name = "plank",
         .type = keel::BodyType::Dynamic,
         .position = edge + Vec3{kWidth / 2},
         .colliders = {{.shape = keel::Box{{0.46F * kWidth, 0.04F, 2.2F}}, .density = 500.0F}}});
    world.addJoint({.bodyA = next, .bodyB = last, .kind = keel::HingeJoint{}, .anchor = edge});
    last = next;
  }
  world.addJoint({.bodyA = last, .kind = keel::HingeJoint{}, .anchor = edge});
}

// Returns the hinge of its door, which is in the wall that faces +X.
keel::Joint addShed(keel::PhysicsWorld& world) {
  const Vec3 doorway = YardLevel::kDoorway;
  world.addBody({.name = "shed",
                 .position = doorway + Vec3{-4, 1},
                 .colliders = {{keel::Box{{0.1F, 1, 4}}, {{-4, 0, 0}}},
                               {keel::Box{{4, 1, 0.1F}}, {{0, 0, -4}}},
                               {keel::Box{{4, 1, 0.1F}}, {{0, 0, 4}}},
                               {keel::Box{{0.1F, 1, 1.7F}}, {{4, 0, -2.35F}}},
                               {keel::Box{{0.1F, 1, 1.7F}}, {{4, 0, 2.35F}}}}});
  const keel::BodyId door = *world.addBody({.name = "door",
                                            .type = keel::BodyType::Dynamic,
                                            .position = doorway + Vec3{0.1F, 1.02F},
                                            .mass = 25.0F,
                                            .colliders = {{keel::Box{{0.03F, 0.98F, 0.6F}}}}});
  return *world.addJoint(
      {.bodyA = door,
       .kind = keel::HingeJoint{.axis = {0, 1, 0}, .motor = keel::Motor{.targetPosition = 0.0F}},
       .anchor = doorway + Vec3{0.15F, 1, -0.6F}});
}

}  // namespace

YardLevel::YardLevel(keel::PhysicsWorld& world) : figure(keel::scenes::humanoid()) {
  addGround(world);
  addBridge(world);
  door = addShed(world);
  hero = *world.addCharacter({.name = "hero", .position = kDoorway + Vec3{-2, 0}});
  for (const float z : {-2.0F, 0.0F, 2.0F})
    followers.push_back(
        *world.addCharacter({.name = "follower", .position = kDoorway + Vec3{-6, 0, z}}));

  const keel::RigidBody chassis =
      *world.addBody(keel::scenes::carBody(keel::Dimension::Three, {-14, 0, 0}));
  car = *world.addVehicle(keel::scenes::car(chassis));
  raft = *world.addBody({.name = "raft",
                         .type = keel::BodyType::Dynamic,
                         .position = {kRiverX, -0.3F, 11},
                         .colliders = {{.shape = keel::Box{{1.5F, 0.2F, 1}}, .density = 200.0F}}});

  // Muscles only act between bones, so a soft joint to the world keeps the guard on his feet.
  const keel::Pose post{kGuardPost + Vec3{0, 0.1F},
                        keel::Quat::fromAxisAngle({0, 1, 0}, keel::kPi / 2)};
  guard = *keel::addRagdoll(world, figure, keel::poseBones(figure.bones, post));
  guardsBalance = *world.addJoint({.bodyA = guard.bodies[0],
                                   .kind = keel::TargetJoint{.holdsRotation = true},
                                   .breakForce = 4000});
}

}  // namespace games
