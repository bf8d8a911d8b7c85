// Room that is made ahead in the Jolt adapter, and given back. The adapter is driven through the
// seam, so that only its own memory is seen.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jolt_scene.hpp"
#include "keel/memory.hpp"
#include "support/allocation_counter.hpp"

namespace keel::jolt_scene {
namespace {

template <class IdType>
IdType idInSlot(std::uint64_t slot) {
  return IdType::fromBits((slot + 1) << kSlotBits | slot);
}

// Adds a crate of two colliders that stands on a floor, in slots that `Scene` does not reach.
BodyId addTwinCrate(SolverAdapter& adapter, int index) {
  const auto slot = static_cast<std::uint64_t>(index) + 20;
  const SolverCollider colliders[] = {{idInSlot<ColliderId>(2 * slot), {kCrate}},
                                      {idInSlot<ColliderId>(2 * slot + 1), {kCrate}, {{1, 0, 0}}}};
  SolverBody body{.id = idInSlot<BodyId>(slot),
                  .type = BodyType::Dynamic,
                  .pose = {{3 * real(index % 50), 0.5F, 5 + 2 * real(index / 50)}},
                  .mass = {1, {0.5F, 0, 0}, Vec3{1, 1, 1} / 6}};
  body.colliders = colliders;
  EXPECT_TRUE(adapter.createBodies({&body, 1}));
  return body.id;
}

// A floor, a stack that topples, and a pendulum.
void addBusyCorner(Scene& scene) {
  scene.fixed({Box{{200, 1, 200}}}, {0, -1, 0});
  for (int i = 0; i < 6; ++i)
    scene.add({.type = BodyType::Dynamic, .pose = {{0.3F * real(i), 0.5F + real(i)}}}, {{kCrate}});
  scene.join({.type = JointType::Hinge,
              .bodyB = scene.add({.type = BodyType::Dynamic, .pose = {{-9, 5, 0}}}, {{kCrate}}),
              .frameA = {{-8, 5, 0}},
              .frameB = {{1, 0, 0}}});
}

std::size_t savedSize(Scene& scene) {
  std::vector<std::byte> bytes;
  scene.jolt->stateAccess()->saveState(bytes);
  return bytes.size();
}

TEST(JoltMemory, GrowingIntoRoomThatWasMadeAllocatesNothing) {
  constexpr int kCrates = 600;
  Scene scene;
  addBusyCorner(scene);
  scene.jolt->makeRoom({.bodies = 620, .colliders = 1240, .joints = 601, .contacts = 1300});
  StepOutput output;
  output.moved.reserve(1000);
  output.touching.reserve(2000);
  std::vector<ContactPoint> points;
  points.reserve(1000);

  const auto grow = [&] {
    for (int i = 0; i < kCrates; ++i) {
      const BodyId crate = addTwinCrate(*scene.jolt, i);
      ASSERT_TRUE(scene.jolt->jointAccess()->createJoint(
          {.id = idInSlot<JointId>(static_cast<std::uint64_t>(i) + 1),
           .type = JointType::Spherical,
           .bodyB = crate,
           .frameA = {scene.jolt->bodyAccess().readBody(crate).motion.pose.position}}));
      if (i % 30 != 29) continue;
      output.moved.clear();
      output.touching.clear();
      ASSERT_TRUE(scene.jolt->step(kDt, output));
      scene.jolt->describeContact(0, ContactPhase::Start, points);
      scene.jolt->describeContact(0, ContactPhase::Stay, points);
    }
  };
  EXPECT_EQ(conformance::allocationsIn(grow), 0U);
  EXPECT_GE(output.touching.size(), 2U * kCrates);
}

TEST(JoltMemory, AnUnloadCanBeHadBackWithoutAnotherStep) {
  Scene scene;
  addBusyCorner(scene);
  scene.jolt->shrinkToFit();
  const std::size_t before = memoryInUse().keel;

  std::vector<BodyId> crates(2000);
  for (int i = 0; i < 2000; ++i) crates[static_cast<std::size_t>(i)] = addTwinCrate(*scene.jolt, i);
  scene.step();
  EXPECT_GT(savedSize(scene), 500'000U);
  scene.jolt->destroyBodies(crates);
  EXPECT_LT(savedSize(scene), 3000U);  // seven bodies, with their joint and contacts
  EXPECT_GT(memoryInUse().keel, before + 1'000'000);

  scene.jolt->shrinkToFit();
  EXPECT_LE(memoryInUse().keel, before);
}

TEST(JoltMemory, MakingRoomAndGivingItBackChangeNoResult) {
  const auto play = [](bool resizes) {
    Scene scene;
    addBusyCorner(scene);
    std::vector<BodyId> crates;
    std::vector<std::vector<std::vector<float>>> steps;
    for (int step = 0; step < 60; ++step) {
      for (int i = 0; i < 10 && step < 30; ++i)
        crates.push_back(addTwinCrate(*scene.jolt, 10 * step + i));
      if (step == 40) scene.jolt->destroyBodies(std::span(crates).first(290));
      if (resizes && step % 3 == 0) scene.jolt->makeRoom({2000, 2000, 10, 0, 3000});
      if (resizes && step % 2 == 0) scene.jolt->shrinkToFit();
      if (step == 40) addTwinCrate(*scene.jolt, 7);  // under its old id, where it had contacts
      steps.push_back(scene.step());
      EXPECT_EQ(scene.ray({0, 5, 5}).count, step < 40 ? 2 : 1);  // the first crate and the floor
    }
    return steps;
  };
  EXPECT_TRUE(play(true) == play(false));
}

}  // namespace
}  // namespace keel::jolt_scene
