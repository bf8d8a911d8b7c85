// No result depends on the order in which a solver finds a query's hits, which a restore may
// change.
#include <random>

#include "conformance/vehicle_fixture.hpp"
#include "keel/replay.hpp"
#include "support/reordering_adapter.hpp"

namespace keel::conformance {
namespace {

class HitOrderTest : public VehicleTest {
 protected:
  /// Records `play` in a new world, and verifies that on a solver with another order.
  template <class Play>
  testing::AssertionResult isSameInAnotherOrder(const Play& play) {
    open();
    Recorder recorder = Recorder::start(*world).value();
    play();
    recorder.stop();
    const auto reordering = [] { return std::make_unique<ReorderingAdapter>(GetParam().make()); };
    ReplayPlayer player =
        ReplayPlayer::create(*Replay::fromBytes(recorder.bytes()), {.makeAdapter = reordering})
            .value();
    const std::optional<Divergence> parted = player.verify().value();
    if (!parted) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it parts at step " << parted->stepCount;
  }
};

KEEL_SUITE_ON(HitOrder, HitOrderTest);

TEST_P(HitOrder, DoesNotMatterToACarParkedOnRubble) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    EXPECT_TRUE(isSameInAnotherOrder([&] {
      std::mt19937 random(seed);
      const auto upTo = [&random](float most) {
        return most * static_cast<float>(random() % 1000) / 1000;
      };
      add(road());
      for (int stone = 0; stone < (planar() ? 20 : 200); ++stone) {
        const Vec3 place{upTo(5) - 2.5F, 0, planar() ? 0 : upTo(2.4F) - 1.2F};
        add(ball(place, 0.05F + upTo(0.15F)).as(BodyType::Static));
      }
      build(carBody({0, 0.2F}), {.brake = 1});
      drive(1.5F);
    })) << seed;
  }
}

TEST_P(HitOrder, DoesNotLetACharacterWakeWhatIsBehindAWall) {
  for (const float speed : {10.0F, 20.0F, 40.0F}) {
    EXPECT_TRUE(isSameInAnotherOrder([&] {
      add(road());
      add(fixed(box(0.02F, 2), {0.5F, 2}));
      const RigidBody hidden = add(dynamic(box(0.1F, 0.6F), {0.63F, 0.6F}));
      hidden.sleep();
      const Character walker = world->addCharacter({.position = {0, 0.02F}}).value();
      step(2);
      walker.setKnockback({speed, 0});
      for (int frame = 0; frame < 4; ++frame) {
        ASSERT_TRUE(walker.moveAndSlide({0, -1}, kDt));
        step();
        EXPECT_TRUE(hidden.sleeping());
      }
    })) << speed;
  }
}

}  // namespace
}  // namespace keel::conformance
