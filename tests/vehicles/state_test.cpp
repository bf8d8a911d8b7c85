// Vehicles in snapshots, hashes and replays.
#include "conformance/vehicle_fixture.hpp"
#include "keel/difference.hpp"
#include "keel/replay.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

class VehicleStateTest : public VehicleTest {
 protected:
  /// A car that is about to climb onto a loose board.
  void buildCourse() {
    add(road());
    add(dynamic(box(1.5F, 0.04F), {5, 0.04F}).with(&BodyDesc::mass, 30.0F));
    build();
  }

  void race(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      const auto time = static_cast<float>(world->time());
      car.setInput({.throttle = time < 3 ? 0.7F : 0,
                    .brake = time < 3 ? 0.0F : 1.0F,
                    .steering = time < 3 ? portable::sin(time) / 4 : 0});
      ASSERT_TRUE(world->step(kDt));
    }
  }
};

KEEL_SUITE_ON(VehicleState, VehicleStateTest);

TEST_P(VehicleState, RollsBackExactlyFromEveryMoment) {
  KEEL_NEEDS(Feature::ExactRestore);
  buildCourse();
  for (int round = 0; round < 24; ++round) {
    const Snapshot saved = *world->createSnapshot();
    race(17);
    const std::uint64_t hash = world->stateHash();
    const WheelState wheel = car.wheel(1);
    world->removeVehicle(car);
    world->step(kDt);
    ASSERT_TRUE(
        world->restoreSnapshot(round % 2 == 0 ? saved : *Snapshot::fromBytes(saved.toBytes())));
    race(17);
    ASSERT_EQ(world->stateHash(), hash) << round;
    ASSERT_EQ(car.wheel(1), wheel);
  }
  EXPECT_GT(chassis.position().x, 10);
  EXPECT_TRUE(chassis.sleeping());
}

TEST_P(VehicleState, ItsInputAndItsTuningCountInTheHashAndAreNamedInADifference) {
  buildCourse();
  const Snapshot before = *world->createSnapshot();
  car.setInput({.gear = 0});
  const Snapshot shifted = *world->createSnapshot();
  VehicleDesc desc = car.desc();
  desc.wheels[2].torqueShare = 2;
  car.update(desc);
  const Snapshot tuned = *world->createSnapshot();
  EXPECT_NE(before.stateHash(), shifted.stateHash());
  EXPECT_NE(shifted.stateHash(), tuned.stateHash());
  EXPECT_THAT(toString(*firstDifference(before, shifted)),
              testing::HasSubstr("the vehicle on body \"car\" (#3): input.gear"));
  EXPECT_THAT(toString(*firstDifference(shifted, tuned)),
              testing::HasSubstr("wheels[2].torqueShare"));
}

TEST_P(VehicleState, PlaysAgainFromARecording) {
  KEEL_NEEDS(Feature::ExactRestore);
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 40});
  buildCourse();
  race(150);
  VehicleDesc desc = car.desc();
  desc.tire.forwardCurve = {{0.2F, 0.5F}};
  car.update(desc);
  race(50);
  world->removeVehicle(car);
  world->step(kDt);
  recorder.stop();

  ReplayPlayer player =
      *ReplayPlayer::create(*Replay::fromBytes(recorder.bytes()), {.makeAdapter = GetParam().make});
  EXPECT_FALSE(*player.verify());
  EXPECT_EQ(player.world().stateHash(), world->stateHash());
  ASSERT_TRUE(player.seek(170));
  EXPECT_EQ(player.world().vehicle(chassis.id()).desc().tire, desc.tire);
}

TEST_P(VehicleState, DrivingAllocatesNothing) {
  add(road());
  build(carBody().moving({30, 0}));
  race(60);
  EXPECT_EQ(allocationsIn([this] { race(100); }), 0U);
}

TEST_P(VehicleState, StaysParkedThroughAShiftOfTheOrigin) {
  open({.gravity = Vec3{-3, -9}, .sleeping = {.enabled = false}});
  add(road());
  build();
  drive(3);
  const Vec3 parked = chassis.position();
  world->shiftOrigin({100, 20});
  drive(1);
  EXPECT_THAT(chassis.position(), isNear(parked - Vec3{100, 20}));
}

}  // namespace
}  // namespace keel::conformance
