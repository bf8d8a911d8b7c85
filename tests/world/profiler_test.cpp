// The zones that a game's profiler is given.
#include <stdexcept>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

// Writes the zones as nested brackets.
struct ZoneLog final : Profiler {
  void beginZone(const char* name) override { text += std::string("(") + name; }
  void endZone() override { text += ")"; }

  std::string text;
};

class ProfilingTest : public WorldTest {
 protected:
  static constexpr const char* kStepZones =
      "(keel::step(Commands)(Solve)(Contacts)(Publish)(Triggers)(Upkeep)(Listeners))";

  void SetUp() override {
    open();
    world->setProfiler(&zones);
  }

  ZoneLog zones;
};

KEEL_SUITE_ON(Profiling, ProfilingTest);

TEST_P(Profiling, EachPhaseIsAZoneWithinItsStepUntilTheProfilerIsUnset) {
  add(ball());
  step();
  EXPECT_EQ(std::exchange(zones.text, {}), kStepZones);
  ASSERT_TRUE(world->restoreSnapshot(*world->createSnapshot(), {Restore::Portable}));
  EXPECT_EQ(std::exchange(zones.text, {}), "(keel::captureSnapshot)(keel::restoreSnapshot)");
  world->setProfiler(nullptr);
  step();
  EXPECT_EQ(zones.text, "");
}

TEST_P(Profiling, ZonesEndThoughAListenerThrowsAndItCannotSwapTheProfiler) {
  add(ground());
  add(ball({0, 0.5F}));
  const Subscription thrower = world->on<CollisionStart>([this](const CollisionStart&) {
    world->setProfiler(nullptr);
    throw std::runtime_error("from the game");
  });
  EXPECT_THROW(world->step(kDt), std::runtime_error);
  EXPECT_TRUE(reported(ErrorCode::InvalidState, {"setProfiler"}));
  EXPECT_EQ(zones.text, kStepZones);
}

}  // namespace
}  // namespace keel::conformance
