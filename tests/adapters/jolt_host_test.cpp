// Keel beside a host that has already set Jolt up, and goes on using it.
#include "keel/jolt_native.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "support/counting_allocator.hpp"

namespace keel {
namespace {

int hostAllocations = 0;

void* countedAllocate(std::size_t size) {
  ++hostAllocations;
  return std::malloc(size);
}

void hostTrace(const char* /*format*/, ...) {}

conformance::CountingAllocator gameHeap;

bool dropsABall() {
  PhysicsWorld world = *PhysicsWorld::create(makeJoltAdapter());
  world.addBody({.colliders = {{.shape = Box{{5, 1, 5}}}}});
  const RigidBody ball = *world.addBody(
      {.type = BodyType::Dynamic, .position = {0, 3, 0}, .colliders = {{.shape = Sphere{1}}}});
  for (int step = 0; step < 120; ++step) world.step(1.0F / 60);
  return std::abs(ball.position().y - 2) < 0.05F;
}

// The exit status says which promise was broken.
int runAsHost() {
  if (JPH::Factory::sInstance != nullptr) return 1;
  JPH::RegisterDefaultAllocator();
  JPH::Allocate = countedAllocate;
  JPH::Trace = hostTrace;
  const auto factory = std::make_unique<JPH::Factory>();
  JPH::Factory::sInstance = factory.get();
  JPH::RegisterTypes();
  const JPH::PhysicsMaterial* material = JPH::PhysicsMaterial::sDefault;

  setAllocator(&gameHeap);
  const int before = hostAllocations;
  if (!dropsABall()) return 2;
  if (hostAllocations == before || JPH::Allocate != countedAllocate || memoryInUse().solvers > 0)
    return 3;
  if (JPH::Trace != hostTrace || JPH::Factory::sInstance != factory.get() ||
      JPH::PhysicsMaterial::sDefault != material) {
    return 4;
  }
  if (!JPH::SphereShapeSettings(1).Create().IsValid() || !dropsABall()) return 5;
  JPH::UnregisterTypes();
  return 0;
}

TEST(JoltHost, KeepsItsAllocatorFactoryAndTypes) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, in which Jolt is not yet set up
  EXPECT_EXIT(std::_Exit(runAsHost()), testing::ExitedWithCode(0), "");
}

TEST(JoltHost, KeepsItsTraceEvenIfThatIsAllThatItSet) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto keepsTrace = [] {
    JPH::Trace = hostTrace;
    return dropsABall() && JPH::Trace == hostTrace;
  };
  EXPECT_EXIT(std::_Exit(keepsTrace() ? 0 : 1), testing::ExitedWithCode(0), "");
}

#ifdef JPH_ENABLE_ASSERTS
int hostAssertions = 0;

bool countAssertion(const char* /*expression*/, const char* /*message*/, const char* /*file*/,
                    JPH::uint /*line*/) {
  ++hostAssertions;
  return false;
}

// Bare Jolt asserts on a step that runs out of room, and on a tiny triangle.
TEST(JoltHost, ItsAssertionHandlerStaysAndHearsNothing) {
  const JPH::AssertFailedFunction earlier = std::exchange(JPH::AssertFailed, countAssertion);
  PhysicsWorld world = *PhysicsWorld::create(makeJoltAdapter());
  const TriangleMesh speck{
      {{0, 0, 0}, {0, 0, 5e-4F}, {5e-4F, 0, 0}, {9, 0, 0}, {9, 0, 1}, {10, 0, 0}},
      {0, 1, 2, 3, 4, 5}};
  ASSERT_TRUE(world.addBody({.colliders = {{.shape = speck}}}));
  for (int i = 0; i < 120; ++i) {
    world.addBody({.type = BodyType::Dynamic,
                   .position = {0.001F * static_cast<float>(i), 0.499F, 0},
                   .colliders = {{.shape = Box{{0.5F, 0.5F, 0.5F}}}}});
  }
  std::vector<OverlapHit> hits;
  EXPECT_TRUE(world.overlapBox({}, {1, 1, 1}, hits));
  EXPECT_EQ(hits.size(), 121U);
  EXPECT_TRUE(world.step(1.0F / 60));
  EXPECT_EQ(std::exchange(JPH::AssertFailed, earlier), &countAssertion);
  EXPECT_EQ(hostAssertions, 0);
}
#endif

// The exit status says which promise was broken.
int runWithAllocator() {
  const std::size_t earlier = memoryInUse().keel;
  setAllocator(&gameHeap);
  if (!dropsABall() || gameHeap.held != 0) return 1;  // nothing outlasts the world

  PhysicsWorld world = *PhysicsWorld::create(makeJoltAdapter());
  world.addBody(
      {.type = BodyType::Dynamic, .position = {0, 9}, .colliders = {{.shape = Sphere{1}}}});
  world.step(1.0F / 60);
  const std::size_t small = memoryInUse().solvers;
  std::vector<BodyId> balls;
  for (int i = 0; i < 2000; ++i) {
    const RigidBody ball = *world.addBody({.type = BodyType::Dynamic,
                                           .position = {static_cast<float>(i), 0, 0},
                                           .colliders = {{.shape = Sphere{0.5F}}}});
    if (!world.addJoint({.bodyA = ball, .kind = FixedJoint{}})) return 2;
    balls.push_back(ball.id());
  }
  world.step(1.0F / 60);
  const MemoryUse full = memoryInUse();
  if (full.solvers < small + balls.size() * sizeof(JPH::Body)) return 3;
  if (gameHeap.held != full.keel - earlier + full.solvers) return 4;

  world.removeBodies(balls);
  constexpr std::size_t kRecentShape = 256;  // the adapter keeps a few, to share them
  return world.shrinkToFit() && memoryInUse().solvers <= small + kRecentShape ? 0 : 5;
}

TEST(JoltHost, AGamesAllocatorGetsJoltsMemoryAndGetsItBack) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(runWithAllocator()), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace keel
