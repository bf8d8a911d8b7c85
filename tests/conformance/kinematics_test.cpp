// Bodies that the game drives, and changing who drives a body.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

constexpr BodyType kByPosition = BodyType::KinematicPosition;
constexpr BodyType kByVelocity = BodyType::KinematicVelocity;

KEEL_SUITE(Kinematics);

TEST_P(Kinematics, AVelocityDrivenBodyKeepsItsVelocityWhateverActsOnIt) {
  add(wall(1));
  const RigidBody body =
      add(ball().as(kByVelocity).moving({2, 0}).spinning(1).with(&BodyDesc::linearDamping, 5));
  body.applyImpulse({0, 100});
  run(1);
  EXPECT_THAT(body.position(), isNear({2, 0}));
  EXPECT_NEAR(body.rotation().angle(), 1, kRounding);
  EXPECT_TRUE(log.pairsUnchanged()) << "a collision needs a dynamic body";
}

TEST_P(Kinematics, AKinematicBodyTurnsAboutItsOrigin) {
  const RigidBody body =
      add(ball({1, 1}).as(kByVelocity).with(&ColliderDesc::offset, {{2, 0}}).spinning(1));
  run(1);
  EXPECT_THAT(body.position(), isNear({1, 1}));
  EXPECT_THAT(body.velocityAtPoint({2, 1}), isNear({0, 1}));
}

TEST_P(Kinematics, ABodyEndsTheStepOnItsLastTargetHoweverFar) {
  const RigidBody body = add(ball().as(kByPosition));
  for (const Pose target : {Pose{{0.1F, 0.2F}}, Pose{{900, -400}, Quat::fromAngle(3)}, Pose{}}) {
    const Pose before = body.pose();
    body.setKinematicTarget({{5, 5}});
    body.setKinematicTarget(target);
    EXPECT_EQ(body.pose(), before);
    step();
    EXPECT_EQ(body.position(), target.position);
    EXPECT_NEAR(angleBetween(body.rotation(), target.rotation), 0, 1e-6F);
  }
  // So fast a move may be past the solver's clamp, which it is free to say.
  std::erase_if(diagnostics, [](const Report& r) { return r.severity == Severity::Warning; });
}

TEST_P(Kinematics, TheSolverSeesABodyAtAFarTarget) {
  const RigidBody deck = add(ground(2).as(kByPosition));
  deck.setKinematicTarget({{900, -0.5F}});
  step();
  std::erase_if(diagnostics, [](const Report& r) { return r.severity == Severity::Warning; });
  const RigidBody rider = add(ball({900, 1}));
  run(1);
  EXPECT_THAT(rider.position(), isNear({900, 0.5F}, slop()));
}

TEST_P(Kinematics, TinyTurnsAreNotLost) {
  const RigidBody body = add(ball().as(kByPosition));
  for (int turn = 1; turn <= 100; ++turn) {
    body.setKinematicTarget({{}, Quat::fromAngle(1e-5F * static_cast<float>(turn))});
    step();
  }
  EXPECT_NEAR(body.rotation().angle(), 1e-3F, 1e-7F);
  EXPECT_NEAR(body.angularVelocityZ(), 1e-5F / kDt, 1e-5F);
}

TEST_P(Kinematics, ABodyStopsWhenNoNewTargetComes) {
  const RigidBody body = add(ball().as(kByPosition).moving({9, 9}));
  body.setKinematicTarget({{0.1F, 0}});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({6, 0}));
  step(10);
  EXPECT_EQ(body.position(), (Vec3{0.1F, 0}));
  EXPECT_EQ(body.linearVelocity(), Vec3{});
}

TEST_P(Kinematics, ATeleportCancelsAnEarlierTargetButNotALaterOne) {
  const RigidBody body = add(ball().as(kByPosition));
  body.setKinematicTarget({{1, 0}});
  body.teleport({0, 10});
  step();
  EXPECT_EQ(body.position(), (Vec3{0, 10}));
  body.teleport({0, 20});
  body.setKinematicTarget({{0.1F, 20}});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({6, 0}));
}

TEST_P(Kinematics, ATargetPushesWhatItMeets) {
  const RigidBody paddle = add(fixed(box(0.5F, 0.5F)).as(kByPosition));
  const RigidBody pushed = add(ball({1.5F, 0}).weightless());
  for (int done = 1; done <= 60; ++done) {
    paddle.setKinematicTarget({{2 * kDt * static_cast<float>(done), 0}});
    step();
  }
  EXPECT_GT(pushed.position().x, 3 - slop());
  EXPECT_THAT(pushed.linearVelocity(), isNear({2, 0}, 0.2F));  // Some solvers push out by speed.
}

TEST_P(Kinematics, ATeleportPushesNothingOnTheWay) {
  const RigidBody paddle = add(fixed(box(0.5F, 0.5F)).as(kByPosition));
  const RigidBody bystander = add(ball({5, 0}).weightless());
  paddle.teleport({10, 0});
  step(5);
  EXPECT_EQ(bystander.position(), (Vec3{5, 0}));
  EXPECT_EQ(paddle.linearVelocity(), Vec3{});
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(Kinematics, ATeleportedStaticBodyIsSolidOnlyAtItsNewPlace) {
  const RigidBody slab = add(ground(1));
  step();
  slab.teleport({10, -0.5F});
  const RigidBody atOld = add(ball({0, 1}));
  const RigidBody atNew = add(ball({10, 1}));
  run(1);
  EXPECT_LT(atOld.position().y, -3);
  EXPECT_NEAR(atNew.position().y, 0.5F, slop());
}

TEST_P(Kinematics, APlatformCarriesACrateByFriction) {
  KEEL_NEEDS(Need::Crates);
  add(ground(5).as(kByVelocity).moving({1, 0}));
  const RigidBody rider = add(crate({0, 0.5F}));
  run(2);
  EXPECT_THAT(rider.linearVelocity(), isNear({1, 0}, 0.01F));
}

TEST_P(Kinematics, ABodyThatStopsInsideASleeperPushesItOut) {
  KEEL_NEEDS(Feature::Sleep);
  for (const BodyType type : {BodyType::KinematicPosition, BodyType::KinematicVelocity}) {
    open(kWeightless);
    const RigidBody sleeper = add(ball({1.1F, 0}).asleep());
    const RigidBody paddle = add(ball().as(type));
    step(2);
    const bool aims = type == BodyType::KinematicPosition;
    aims ? paddle.setKinematicTarget({{0.4F, 0}}) : paddle.setLinearVelocity({0.4F / kDt, 0});
    step();
    if (!aims) paddle.setLinearVelocity({});
    run(1);
    EXPECT_GT(sleeper.position().x, 1.4F - slop());
    EXPECT_EQ(log.starts.size(), 1U);
  }
}

TEST_P(Kinematics, APlatformTooSlowToStayAwakeStillLiftsASleeper) {
  KEEL_NEEDS(Need::Crates, Feature::Sleep);
  const RigidBody platform = add(ground(2).as(kByVelocity));
  const RigidBody rider = add(crate({0, 0.5F}));
  run(5);
  ASSERT_TRUE(rider.sleeping());
  const float start = rider.position().y;
  platform.setLinearVelocity({0, 0.005F});
  run(20);
  EXPECT_NEAR(platform.position().y, -0.4F, kRounding);
  EXPECT_NEAR(rider.position().y - start, 0.1F, 0.03F);
  EXPECT_FALSE(platform.sleeping());
}

KEEL_SUITE(ControlModes);

TEST_P(ControlModes, EveryChangeKeepsTheIdPoseAndColliders) {
  for (const BodyType from : {BodyType::Static, BodyType::Dynamic, kByPosition, kByVelocity}) {
    for (const BodyType to : {BodyType::Static, BodyType::Dynamic, kByPosition, kByVelocity}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(from) << " to " << static_cast<int>(to));
      open();
      const RigidBody body = add(ball({1, 2}).as(from).moving({3, 0}));
      step();
      const Pose pose = body.pose();
      const ColliderId collider = colliderOf(body);
      body.setControlMode(to);
      EXPECT_EQ(body.type(), to);
      EXPECT_EQ(body.pose(), pose);
      EXPECT_EQ(colliderOf(body).id(), collider);
      EXPECT_EQ(body.inverseMass(), to == BodyType::Dynamic ? 1 : 0);

      const auto moves = [](BodyType type) {
        return type == BodyType::Dynamic || type == kByVelocity;
      };
      const float fallBefore = body.linearVelocity().y;
      step();
      EXPECT_NEAR(body.position().x - pose.position.x, moves(from) && moves(to) ? 3 * kDt : 0,
                  1e-5F);
      EXPECT_NEAR(body.linearVelocity().y - fallBefore, to == BodyType::Dynamic ? -kG * kDt : 0,
                  1e-5F);
    }
  }
}

TEST_P(ControlModes, ADrivenBodyThatIsLetGoKeepsMoving) {
  const RigidBody body = add(ball().as(kByPosition).weightless());
  body.setKinematicTarget({{0.1F, 0}});
  step();
  body.setControlMode(BodyType::Dynamic);
  step();
  EXPECT_THAT(body.position(), isNear({0.2F, 0}));
}

TEST_P(ControlModes, AnOffCentreBodyKeepsTheVelocityOfEveryPoint) {
  const RigidBody body =
      add(ball().as(kByVelocity).weightless().with(&ColliderDesc::offset, {{2, 0}}).spinning(1));
  body.setControlMode(BodyType::Dynamic);
  EXPECT_THAT(body.linearVelocity(), isNear({0, 2}));
  body.setControlMode(kByVelocity);
  EXPECT_THAT(body.linearVelocity(), isNear({}));
}

TEST_P(ControlModes, ABodyInheritsTheMotionOfTwoTargetsByTheShortestArc) {
  const RigidBody body = add(ball().as(kByPosition).weightless());
  body.setControlMode(BodyType::Dynamic,
                      {.previousTarget = Pose{{1, 1}, Quat::fromAngle(kPi - 0.1F)},
                       .currentTarget = Pose{{2, 0.5F}, Quat::fromAngle(0.1F - kPi)},
                       .dt = 0.5F});
  EXPECT_THAT(body.linearVelocity(), isNear({2, -1}));
  step();
  EXPECT_THAT(body.position(), isNear(Vec3{2, -1} * kDt));
  EXPECT_THAT(body.angularVelocity(), isNear({0, 0, 0.4F}));
}

TEST_P(ControlModes, InheritanceWithNoDtUsesTheLastSteps) {
  const RigidBody body = add(ball().as(kByPosition));
  step(1, 0.1F);
  body.setControlMode(kByVelocity, {.previousTarget = Pose{}, .currentTarget = Pose{{1, 0}}});
  EXPECT_THAT(body.linearVelocity(), isNear({10, 0}));
}

TEST_P(ControlModes, AChangeEndsNoContactWhileOneBodyIsDynamic) {
  const RigidBody slab = add(ground(2));
  const RigidBody rider = add(ball({0, 0.5F}).sleepless());
  run(0.5F);
  log.clear();
  for (const BodyType type : {kByVelocity, kByPosition, BodyType::Static}) {
    slab.setControlMode(type);
    step(3);
  }
  EXPECT_TRUE(log.pairsUnchanged());
  EXPECT_NEAR(rider.position().y, 0.5F, slop());
}

TEST_P(ControlModes, AChangeThatLeavesNoDynamicBodyEndsTheContact) {
  add(ground());
  const RigidBody body = add(ball({0, 0.5F}));
  run(2);
  body.setControlMode(kByPosition);
  step();
  ASSERT_EQ(log.ends.size(), 1U);
  EXPECT_FALSE(log.ends[0].removed);
  body.setControlMode(BodyType::Dynamic);
  step(10);
  EXPECT_EQ(log.starts.size(), 2U);
}

TEST_P(ControlModes, AnInheritedSpinIsInWorldSpaceWhicheverSignTheQuaternionHas) {
  KEEL_NEEDS(Dimension::Three);
  const Quat from = Quat::fromAxisAngle({1, 0, 0}, 1);
  const Quat to = Quat::fromAxisAngle({0, 1, 0}, 2.5F) * from;
  for (const Quat current : {to, Quat{-to.x, -to.y, -to.z, -to.w}}) {
    const RigidBody body = add(ball().as(kByPosition));
    body.setControlMode(kByVelocity, {Pose{{}, from}, Pose{{}, current}, 0.5F});
    EXPECT_THAT(body.angularVelocity(), isNear({0, 5, 0}));
  }
}

TEST_P(ControlModes, InheritanceIsInTheWorldsUnitsAndMovesTheOriginAsTheTargetsDid) {
  open({.gravity = kNoGravity, .units = {.metersPerLength = 0.01F}});
  const RigidBody body = add(ball({}, 50).as(kByPosition).with(&ColliderDesc::offset, {{200, 0}}));
  body.setControlMode(BodyType::Dynamic, {Pose{}, Pose{{30, 0}, Quat::fromAngle(0.1F)}, 0.1F});
  EXPECT_THAT(body.velocityAtPoint({}), isNear({300, 0}, 100 * kRounding));
  EXPECT_THAT(body.linearVelocity(), isNear({300, 200}, 100 * kRounding));
}

TEST_P(ControlModes, TheSameTypeAgainDoesNothingButWake) {
  KEEL_NEEDS(Feature::Sleep);
  const RigidBody body = add(ball().asleep());
  body.setControlMode(BodyType::Dynamic, {.wake = Wake::No});
  step();
  EXPECT_TRUE(body.sleeping());
  body.setControlMode(BodyType::Dynamic);
  step();
  EXPECT_NEAR(body.linearVelocity().y, -kG * kDt, kRounding);
}

TEST_P(ControlModes, AChangeLeavesTheChecksumAsItWas) {
  const RigidBody first = add(ball({1, 2}).as(BodyType::Static));
  add(ball({5, 6}).moving({1, 0}));
  const std::uint32_t before = world->checksum();
  first.setControlMode(BodyType::Dynamic);
  EXPECT_EQ(world->checksum(), before);
}

TEST_P(ControlModes, ASleeperFallsWithASupportThatIsLetGo) {
  KEEL_NEEDS(Feature::Sleep, Need::Crates);
  const RigidBody slab = add(ground(2));
  const RigidBody body = add(ball({0, 0.5F}));
  runUntilAsleep(body);
  slab.setControlMode(BodyType::Dynamic);
  run(1);
  EXPECT_LT(body.position().y, -4);
}

}  // namespace
}  // namespace keel::conformance
