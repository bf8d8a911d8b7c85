// Keel beside a host that has set Box2D 3 up in its own way.
#include <box2d/box2d.h>
#include <gmock/gmock.h>

#include <vector>

#include "conformance/random_input.hpp"
#include "keel/box2d.hpp"

namespace keel::conformance {
namespace {

/// Sets Box2D's length unit for as long as it lives.
class LengthUnit {
 public:
  explicit LengthUnit(float perMetre) { b2SetLengthUnitsPerMeter(perMetre); }
  LengthUnit(const LengthUnit&) = delete;
  LengthUnit& operator=(const LengthUnit&) = delete;
  ~LengthUnit() { b2SetLengthUnitsPerMeter(earlier_); }

 private:
  float earlier_{b2GetLengthUnitsPerMeter()};
};

PhysicsWorld flatWorld() {
  return *PhysicsWorld::create(makeBox2dAdapter(), playOptions(Dimension::Two));
}

std::uint64_t hashOfSeededGame(float unitsPerMetre) {
  const LengthUnit unit(unitsPerMetre);
  PhysicsWorld world = flatWorld();
  buildPlayground(world);
  for (std::uint64_t frame = 0; frame < 200; ++frame) {
    playInput(world, frame);
    EXPECT_TRUE(world.step(kDt));
  }
  return world.stateHash();
}

// Scaling by a power of two rounds nothing, so any value that was not converted shows.
TEST(Box2d3Host, ItsLengthUnitChangesNoResult) {
  EXPECT_EQ(hashOfSeededGame(64), hashOfSeededGame(1));
}

TEST(Box2d3Host, ALengthUnitThatChangesUnderAWorldIsRefused) {
  PhysicsWorld world = flatWorld();
  const LengthUnit unit(2 * b2GetLengthUnitsPerMeter());
  EXPECT_THAT(world.step(kDt).error().message, testing::HasSubstr("b2SetLengthUnitsPerMeter"));
}

// A Box2D with assertions would stop the program here.
TEST(Box2d3Host, BodiesMayBeBeyondAHundredKilometres) {
  PhysicsWorld world = flatWorld();
  world.addBody({.position = {0, -1}, .colliders = {{.shape = Rectangle{{4e5F, 1}}}}});
  const RigidBody ball = *world.addBody(
      {.type = BodyType::Dynamic, .position = {2e5F, 3}, .colliders = {{.shape = Circle{1}}}});
  ball.teleport({3e5F, 3});
  for (int step = 0; step < 120; ++step) ASSERT_TRUE(world.step(kDt));
  EXPECT_NEAR(ball.position().y, 1, 0.05F);
}

}  // namespace
}  // namespace keel::conformance
