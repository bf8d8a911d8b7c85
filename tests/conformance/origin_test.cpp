// Shifting the origin changes coordinates and nothing else.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Origin);

constexpr Vec3 kShift{256, -64};

TEST_P(Origin, AShiftKeepsContactsTriggersAndSleep) {
  KEEL_NEEDS(Need::Crates, Need::Sensors, Feature::Sleep, QueryType::Raycast);
  add(ground());
  add(zone({0, 1}, 3));
  const RigidBody bottom = add(crate({0, 0.5F}));
  const RigidBody top = add(crate({0, 1.5F}));
  const RigidBody restless = add(crate({2, 0.5F}).sleepless());
  runUntilAsleep(top);
  const Vec3 before = top.position();
  log.clear();

  ASSERT_TRUE(world->shiftOrigin(kShift));
  EXPECT_EQ(world->origin(), (std::array<double, 3>{256, -64, 0}));
  EXPECT_EQ(top.position(), before - kShift);
  EXPECT_THAT(restless.interpolatedPose(0).position, isNear(restless.position()));
  EXPECT_EQ(world->raycast({Vec3{0, 9} - kShift, {0, -1}}).value_or(CastHit{}).target.body,
            top.id());
  run(1);
  EXPECT_TRUE(top.sleeping() && bottom.sleeping() && log.wakes.empty());

  top.wake();
  run(1);
  EXPECT_TRUE(log.pairsUnchanged());
  EXPECT_THAT(top.position(), isNear(before - kShift, 0.01F));
  EXPECT_NEAR(restless.position().y, 0.5F - kShift.y, slop());
  add(ball(Vec3{-2, 1} - kShift));
  step();
  EXPECT_EQ(log.enters.size(), 1U);
}

TEST_P(Origin, JointsLocksTargetsAndFieldsGoOnAsInATwinThatWasNotShifted) {
  KEEL_NEEDS(JointType::Hinge, Feature::AxisLocks, Feature::Sleep);
  const auto positionsAfter = [this](Vec3 shift) {
    open({.destroyBelowHeight = -30.0F});
    const std::array bodies{add(ball({1, 0})), add(ball({5, -1})),
                            add(ball({10, 0}).with(&BodyDesc::lockTranslation, {.y = true})),
                            add(ball({20, 0}).as(BodyType::KinematicPosition)),
                            add(ball({30, 0}).weightless())};
    const RigidBody doomed = add(ball({-20, 0}));
    world->addJoint({.bodyA = bodies[0], .kind = HingeJoint{}, .anchor = Vec3{}});
    world->addJoint({.bodyA = bodies[1], .kind = HingeJoint{}, .anchor = Vec3{5, 0}});
    bodies[1].sleep();
    world->addField({.law = RadialField{{30, 3}, -9}, .volume = FieldVolume{round(5), {{30, 0}}}});
    world->addField({.law = TurbulenceField{3, 2.3F}, .volume = FieldVolume{round(5), {{10, 0}}}});
    run(0.5F);
    bodies[3].setKinematicTarget({{21, 1}});
    world->shiftOrigin(shift);
    run(0.5F);
    EXPECT_TRUE(bodies[1].sleeping() && doomed.valid());
    std::vector<Vec3> positions;
    positions.reserve(bodies.size());
    for (const RigidBody body : bodies) positions.push_back(body.position() + shift);
    run(2);
    EXPECT_FALSE(doomed.valid());
    return positions;
  };
  const std::vector<Vec3> expected = positionsAfter({});
  const std::vector<Vec3> shifted = positionsAfter(kShift);

  // Each step rounds a position to 3e-5 at 256 m.
  for (std::size_t index = 0; index < expected.size(); ++index) {
    EXPECT_THAT(shifted[index], isNear(expected[index], 0.005F)) << index;
  }
}

TEST_P(Origin, ShiftingToAFarBodyGivesItsPrecisionBack) {
  open(kWeightless);
  const RigidBody body = add(ball({8192, 0}).moving({0.02F, 0}).sleepless());
  run(1);
  EXPECT_EQ(body.position().x, 8192) << "a step is under half the spacing of floats there";
  world->shiftOrigin({8192, 0});
  run(1);
  EXPECT_NEAR(body.position().x, 0.02F, 1e-5F);
}

TEST_P(Origin, AShiftThatWouldPutABodyPastTheLimitIsRefused) {
  add(fixed(round(1), {-100, 0}).with(&BodyDesc::name, "tower"));
  const std::uint64_t before = world->stateHash();
  EXPECT_TRUE(invalid(world->shiftOrigin({kNan, 0}), {"point"}));
  EXPECT_TRUE(invalid(world->shiftOrigin({limits::kMaxCoordinate, 0}), {"tower", "position.x"}));
  EXPECT_EQ(world->stateHash(), before);
}

}  // namespace
}  // namespace keel::conformance
