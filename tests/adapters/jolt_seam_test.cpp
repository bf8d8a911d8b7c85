// The Jolt adapter driven through the seam, for what a world does not show: its raw queries, and
// its results with and without room to spare.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

#include "jolt_scene.hpp"
#include "support/allocation_counter.hpp"

namespace keel::jolt_scene {
namespace {

using conformance::isNear;

// A plane that rises by 0.1 for each metre along X and by 0.2 along Z, in cells of 1 m.
HeightField slope(std::uint32_t columns, std::uint32_t rows) {
  const Vec3 span{static_cast<float>(columns - 1), 1, static_cast<float>(rows - 1)};
  HeightField field{columns, rows, {}, span};
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      field.heights.push_back(0.1F * (static_cast<float>(column) - span.x / 2) +
                              0.2F * (static_cast<float>(row) - span.z / 2));
    }
  }
  return field;
}

// Growth

// Leaves a scene with the same ids either way, but with far more room if `roomy`.
void addAndRemoveBallast(Scene& scene, bool roomy) {
  std::vector<BodyId> ballast;
  for (int i = 0; i < 120; ++i) {
    const BodyType type = roomy ? BodyType::Dynamic : BodyType::Static;
    ballast.push_back(scene.add({.type = type, .pose = {{0, 500 + real(i) / 200, 0}}}, {{kCrate}}));
  }
  scene.step();
  scene.step();
  scene.jolt->destroyBodies(ballast);
  scene.step();
}

// A few bodies with contacts and a joint to remember, one of which falls on a block of sleepers.
// Those all wake in one step, with nothing beforehand to suggest their thousands of contacts.
std::vector<std::vector<std::vector<float>>> wakeABlock(bool roomy, int threads) {
  Scene scene(threads);
  addAndRemoveBallast(scene, roomy);
  scene.fixed({Box{{50, 1, 50}}}, {0, -1, 0});
  const auto dynamicAt = [](Vec3 at) {
    return SolverBody{.type = BodyType::Dynamic, .pose = {at}};
  };
  const BodyId pushed = scene.add(dynamicAt({-9, 0.5F, 0}), {{kCrate}, {kCrate}});
  scene.join({.type = JointType::Hinge,
              .bodyB = scene.add(dynamicAt({-9, 5, 0}), {{kCrate}}),
              .frameA = {{-8, 5, 0}},
              .frameB = {{1, 0, 0}}});
  SolverBody falling = dynamicAt({1.2F, 6.7F, 1.1F});
  falling.linearDamping = 0.3F;
  falling.ccd = CcdMode::Swept;
  scene.add(falling, {{Sphere{0.5F}}});

  std::vector<std::vector<std::vector<float>>> steps;
  steps.push_back(scene.step());
  for (int i = 0; i < 216; ++i) {
    SolverBody sleeper = dynamicAt({real(i % 6), 0.5F + real(i / 36), real(i / 6 % 6)});
    sleeper.sleeping = true;
    scene.add(sleeper, {{kCrate}});
  }
  for (int i = 0; i < 20; ++i) {
    scene.jolt->bodyAccess().applyForce(pushed, {0, 0, 8}, {});
    steps.push_back(scene.step(i % 2 == 0 ? kDt : kDt / 2));
  }
  EXPECT_GT(scene.touching, 500U);
  return steps;
}

TEST(JoltGrowth, AStepThatOutrunsItsRoomGivesTheSameBits) {
  EXPECT_TRUE(wakeABlock(false, 1) == wakeABlock(true, 1));
}

TEST(JoltGrowth, NoResultDependsOnTheThreads) {
  const auto alone = wakeABlock(true, 1);
  EXPECT_TRUE(wakeABlock(false, 2) == alone);
  EXPECT_TRUE(wakeABlock(false, 4) == alone);
}

TEST(JoltGrowth, AddingBodiesElsewhereChangesNothing) {
  const auto topple = [](int additions) {
    Scene scene;
    scene.fixed({Box{{50, 1, 50}}}, {0, -1, 0});
    for (int i = 0; i < 6; ++i) {
      scene.add({.type = BodyType::Dynamic, .pose = {{0.3F * real(i), 0.5F + real(i), 0}}},
                {{kCrate}});
    }
    for (int i = 0; i < 40; ++i) {
      scene.step();
      for (int j = 0; j < additions; ++j) scene.fixed({kCrate}, {real(i), -50, real(j)});
    }
    return scene.step();
  };
  EXPECT_EQ(topple(30), topple(0));
}

TEST(JoltGrowth, EveryPairOfAHeapInOnePlaceIsListed) {
  Scene scene;
  for (int i = 0; i < 100; ++i) {
    scene.add({.type = BodyType::Dynamic, .pose = {{real(i) / 200, 0, 0}}}, {{Sphere{0.5F}}});
  }
  scene.step();
  EXPECT_EQ(scene.touching, 100U * 99 / 2);
}

TEST(JoltGrowth, AddingAndRemovingNeverRunsOutOfTreeNodes) {
  for (const bool stepping : {false, true}) {
    Scene scene;
    for (std::uint64_t round = 1; round <= 600; ++round) {
      std::vector<SolverBody> batch;
      std::vector<BodyId> ids;
      const SolverCollider collider{ColliderId::fromBits(round << kSlotBits), {kCrate}};
      for (std::uint64_t slot = 0; slot < 100; ++slot) {
        ids.push_back(BodyId::fromBits((round * 100 + slot) << kSlotBits | slot));
        batch.push_back({.id = ids.back(), .pose = {{2 * static_cast<float>(slot), 0, 0}}});
      }
      batch.front().colliders = {&collider, 1};
      ASSERT_TRUE(scene.jolt->createBodies(batch));
      ASSERT_EQ(scene.ray({0, 5, 0}).count, 1);
      scene.jolt->destroyBodies(ids);
      if (stepping) scene.step();
    }
    EXPECT_EQ(scene.ray({0, 5, 0}).count, 0);
  }
}

// Queries

TEST(JoltQueries, ThreadsThatQueryAtOnceAllSeeNewBodies) {
  Scene scene;
  for (int i = 0; i < 2000; ++i) scene.fixed({kCrate}, {2 * real(i), 0, 0});
  std::vector<int> found(4);
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (int& count : found) {
    threads.emplace_back([&] {
      for (int i = 0; i < 2000; ++i) count += scene.ray({2 * real(i), 5, 0}).count;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(found, testing::Each(2000));
}

TEST(JoltQueries, ACastIsExactAtAnyLength) {
  Scene scene;
  scene.fixed({Sphere{0.05F}});
  EXPECT_NEAR(scene.ray({0, 5, 0}, -kUp, 1e30F).nearest.distance, 4.95F, 1e-4F);
  EXPECT_THAT(scene.ray({0.03F, 5000, 0}, -kUp, 1e4F).nearest.point, isNear({0.03F, 0.04F, 0}));
  EXPECT_EQ(scene.ray({0, 0.01F, 0}, -kUp, 0).count, 1);
  EXPECT_EQ(scene.ray({0, 0.01F, 0}).nearest.normal, kUp);

  scene.fixed({kCrate}, {9, 0, 0});
  EXPECT_EQ(scene.ray({9, 5, 0}, -kUp, 4.5F).count, 1);
  EXPECT_EQ(scene.ray({9, 5, 0}, -kUp, 4.499F).count, 0);
}

TEST(JoltQueries, CornersAreNotRounded) {
  Scene scene;
  scene.fixed({kCrate});
  const Vec3 corner{0.5F, 0.5F, 0.5F};
  const Vec3 out = normalized(corner);
  EXPECT_NEAR(scene.cast(Sphere{0.1F}, corner + out, -out).nearest.distance, 0.9F, 1e-3F);
  EXPECT_NEAR(scene.overlap(Sphere{0.1F}, corner + out * 0.095F).nearest.depth, 0.005F, 1e-4F);
  EXPECT_EQ(scene.overlap(kCrate, corner * 1.996F, 0, false).count, 1);
  EXPECT_EQ(scene.overlap(kCrate, corner * 2.004F, 0, false).count, 0);
}

TEST(JoltQueries, AnEdgeHasAContactNormalAndASurfaceNormal) {
  const std::vector<Vec3> prism{{0.5F, 0.5F, -1}, {0.5F, 0.5F, 1}, {-1, 0.5F, -1},
                                {-1, 0.5F, 1},    {0.5F, -1, -1},  {0.5F, -1, 1}};
  for (const Shape& shape : {kCrate, Shape(Cylinder{0.5F, 0.5F}), Shape(ConvexHull{prism})}) {
    Scene scene;
    scene.fixed({shape});
    const SolverHit down = scene.cast(Sphere{0.5F}, {0.9F, 5, 0}, -kUp).nearest;
    EXPECT_THAT(down.normal, isNear({0.8F, 0.6F, 0}, 0.02F));
    EXPECT_THAT(down.surfaceNormal, isNear(kUp));
    const SolverHit across = scene.cast(Sphere{0.5F}, {5, 0.9F, 0}, {-1, 0, 0}).nearest;
    EXPECT_THAT(across.surfaceNormal, isNear({1, 0, 0}, 0.02F));
  }
}

TEST(JoltQueries, DepthIsSignedAndACastOnItsWayOutHitsAtOnce) {
  for (const Shape& floor : {Shape(Box{{5, 0.5F, 5}}),
                             Shape(HeightField{2, 2, {0.5F, 0.5F, 0.5F, 0.5F}, {10, 1, 10}})}) {
    Scene scene;
    scene.fixed({floor}, {2, -0.5F, 0});
    EXPECT_NEAR(scene.overlap(Capsule{0.5F, 0.5F}, {0, 1.1F, 0}, 0.2F).nearest.depth, -0.1F, 1e-3F);
    EXPECT_NEAR(scene.overlap(Cone{0.5F, 0.5F}, {0, 0.4F, 0}).nearest.depth, 0.1F, 1e-3F);

    const Hits leaving = scene.cast(kCrate, {0, 0.4F, 0}, kUp);
    ASSERT_EQ(leaving.count, 1);
    EXPECT_EQ(leaving.nearest.distance, 0);
    EXPECT_NEAR(leaving.nearest.depth, 0.1F, 1e-3F);
    EXPECT_THAT(leaving.nearest.normal, isNear(kUp));
    EXPECT_EQ(scene.cast(kCrate, {0, 0.4F, 0}, kUp, true).count, 0);
  }
}

TEST(JoltQueries, EachColliderOfABodyIsNamed) {
  Scene scene;
  scene.add({}, {{kCrate}, {Sphere{0.4F}}, {Cone{0.4F, 0.4F}}, {slope(2, 2)}});
  for (int i = 0; i < 4; ++i) {
    const auto serial = static_cast<std::uint64_t>(i) + 1;
    const Vec3 at{real(i), 0, 0};
    EXPECT_EQ(serialOf(scene.ray(at + kUp).nearest.collider), serial);
    EXPECT_EQ(serialOf(scene.cast(Sphere{0.1F}, at + kUp, -kUp).nearest.collider), serial);
    EXPECT_EQ(serialOf(scene.overlap(Sphere{0.1F}, at, 0, false).nearest.collider), serial);
    EXPECT_EQ(serialOf(scene.point(at).nearest.collider), i < 3 ? serial : 0);
  }
}

TEST(JoltQueries, PrimitivesAllocateNothing) {
  Scene scene;
  scene.add({}, {{kCrate}, {Cylinder{0.5F, 0.5F}}});
  scene.step();
  int count = 0;
  const auto query = [&] {
    for (const Shape& shape : {kCrate, Shape(Cone{1, 1}), Shape(Capsule{1, 1})}) {
      count += scene.cast(shape, {0, 5, 0}, -kUp).count + scene.overlap(shape, {}).count;
    }
    count += scene.ray(kUp).count + scene.point({}).count;
  };
  EXPECT_EQ(conformance::allocationsIn(query), 0U);
  EXPECT_GE(count, 8);
}

// Shapes

TEST(JoltShapes, AHullKeepsAllOfItsCornersAtAnySize) {
  for (const float radius : {0.002F, 1.0F, 300.0F}) {
    ConvexHull hull;
    for (int i = 0; i < 600; ++i) {
      const float y = 1 - (2 * real(i) + 1) / 600;
      const float ring = std::sqrt(1 - y * y);
      const float turn = 2.39996F * real(i);
      hull.points.push_back(Vec3{ring * std::cos(turn), y, ring * std::sin(turn)} * radius);
    }
    Scene scene;
    scene.fixed({hull});
    for (const Vec3 corner : hull.points) {
      // A corner that was dropped would be 1% of the radius short. Jolt's rays stop 0.1 mm early.
      ASSERT_NEAR(scene.ray(corner * 2, -normalized(corner), 1000).nearest.distance, radius,
                  1e-3F * radius + 1e-4F);
    }
  }
}

TEST(JoltShapes, HeightFieldsOfAnyProportionsNumberTheirCells) {
  for (const auto& [columns, rows] :
       {std::pair{2U, 2U}, {3U, 7U}, {1025U, 6U}, {70U, 131U}, {131U, 70U}, {1025U, 1025U}}) {
    SCOPED_TRACE(testing::Message() << columns << " by " << rows);
    const HeightField field = slope(columns, rows);
    for (const float mirror : {1.0F, -1.0F}) {
      Scene scene;
      scene.fixed({field, {mirror, 1, 1}});
      const float x = field.scale.x / 2 - 0.25F;
      const float z = field.scale.z / 2 - 0.75F;
      const Hits last = scene.ray({mirror * x, 200, z}, -kUp, 400);
      ASSERT_EQ(last.count, 1);
      EXPECT_NEAR(last.nearest.point.y, 0.1F * x + 0.2F * z, 0.01F);
      EXPECT_THAT(last.nearest.normal, isNear(normalized(Vec3{-0.1F * mirror, 1, -0.2F}), 0.02F));
      EXPECT_EQ(last.nearest.triangle, 2 * (columns - 1) * (rows - 1) - 1);

      EXPECT_EQ(scene.ray({mirror * x, -200, z}, kUp, 400).count, 0);
      EXPECT_EQ(scene.ray({mirror * (x + 0.5F), 200, z}, -kUp, 400).count, 0);
      EXPECT_EQ(scene.ray({mirror * x, 200, z + 1}, -kUp, 400).count, 0);
    }
  }
}

TEST(JoltShapes, AMeshKeepsItsTinyTrianglesAndTheirIndices) {
  const TriangleMesh mesh{{{0, 0, 0}, {0, 0, 5e-4F}, {5e-4F, 0, 0}}, {0, 0, 1, 0, 1, 2}};
  Scene scene;
  scene.fixed({mesh, {2000, 1, 2000}});
  const Hits hits = scene.ray({0.4F, 1, 0.4F});
  ASSERT_EQ(hits.count, 1);
  EXPECT_EQ(hits.nearest.triangle, 1U);
  EXPECT_EQ(scene.ray({0.6F, 1, 0.6F}).count, 0);
}

TEST(JoltShapes, AClosedMeshContainsNoPoint) {
  Scene scene;
  scene.fixed({TriangleMesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                            {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}}});
  EXPECT_EQ(scene.ray({0.1F, 2, 0.1F}).count, 1);
  EXPECT_EQ(scene.point({0.1F, 0.1F, 0.1F}).count, 0);
}

}  // namespace
}  // namespace keel::jolt_scene
