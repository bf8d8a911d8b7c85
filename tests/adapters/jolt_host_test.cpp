// Keel beside a host that has already set Jolt up, and goes on using it.
#include "keel/jolt_native.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "keel/jolt.hpp"
#include "keel/keel.hpp"

namespace keel {
namespace {

int hostAllocations = 0;

void* countedAllocate(std::size_t size) {
  ++hostAllocations;
  return std::malloc(size);
}

void hostTrace(const char* /*format*/, ...) {}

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

  const int before = hostAllocations;
  if (!dropsABall()) return 2;
  if (hostAllocations == before || JPH::Allocate != countedAllocate) return 3;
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

}  // namespace
}  // namespace keel
