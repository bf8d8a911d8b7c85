// Which calls reach the solver, when, and in what order.
#include "support/strict_adapter.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

KEEL_SUITE_ON(SolverCalls, StrictTest);

TEST_P(SolverCalls, AQuietWorldMakesNoneButTheStep) {
  add(ground());
  add(ball({0, 1}));
  add(ball({3, 3}).as(BodyType::KinematicVelocity).spinning(1));
  join({.bodyA = add(ball({6, 3})), .kind = HingeJoint{}, .anchor = Vec3{7, 3}, .breakForce = 99});
  step();
  calls.clear();
  run(3);

  // A sleep timer is restarted only for the moment in which a body is slow but underway.
  EXPECT_LE(
      std::erase_if(calls, [](const std::string& call) { return call.starts_with("setSleeping"); }),
      5U);
  EXPECT_THAT(calls, IsEmpty());
}

TEST_P(SolverCalls, PropertiesGoFirstThenForcesEachOnceAndInAscendingId) {
  open({.sleeping = {.enabled = false}});
  const RigidBody bodies[] = {add(ball()), add(ball({3, 0}))};
  step();
  calls.clear();
  for (const float value : {2.0F, 3.0F}) {
    for (const RigidBody body : {bodies[1], bodies[0]}) {
      body.applyForce({value, 0});
      body.setMass(value);
      body.setLinearDamping(value);
    }
  }
  EXPECT_THAT(calls, IsEmpty());
  step();
  EXPECT_THAT(calls, ElementsAre("setMassProperties 1", "setDamping 1", "setMassProperties 2",
                                 "setDamping 2", "applyForce 1", "applyForce 2"));
}

TEST_P(SolverCalls, DisposeDestroysJointsAndThenBodiesEachNewestFirst) {
  const RigidBody a = add(ball());
  join({.bodyA = a});
  join({.bodyA = a, .bodyB = add(ball({3, 0}))});
  calls.clear();
  world->dispose();
  EXPECT_THAT(calls,
              ElementsAre("destroyJoint 2", "destroyJoint 1", "destroyBody 2", "destroyBody 1"));
}

TEST_P(SolverCalls, LimitsAndMotorsAreEditedInPlace) {
  open({.sleeping = {.enabled = false}});
  const Joint hinge = join({.bodyA = add(ball()), .kind = HingeJoint{}});
  step();
  calls.clear();
  hinge.setLimits(Limits{-1, 1});
  hinge.setMotor(Motor{1});
  hinge.setMotor(Motor{1});
  step();
  EXPECT_THAT(calls, ElementsAre("retuneJoint 1", "setMotor 1"));
}

TEST_P(SolverCalls, AJointThatTheSolverRefusesIsNotAdded) {
  const RigidBody body = add(ball().asleep());
  tap->failsCreation = true;
  EXPECT_TRUE(refused(world->addJoint({.bodyA = body}), ErrorCode::LimitExceeded, {"planted"}));
  EXPECT_TRUE(body.joints().empty() && body.sleeping());
  tap->failsCreation = false;
  EXPECT_EQ(serialOf(join({.bodyA = body}).id()), 1U);
}

TEST_P(SolverCalls, ALargeBatchThatIsRefusedLateLeavesNoTrace) {
  std::vector<BodyDesc> crowd;
  crowd.reserve(1000);
  for (int at = 0; at < 1000; ++at) crowd.push_back(ball({2.0F * static_cast<float>(at), 0}));
  world->removeBodies(world->addBodies(std::span(crowd).first(3)).value());
  const std::uint64_t before = world->stateHash();

  tap->mostBodies = 900;
  EXPECT_TRUE(refused(world->addBodies(crowd), ErrorCode::LimitExceeded, {"planted"}));
  EXPECT_EQ(tap->destroyed, tap->created);
  EXPECT_EQ(world->stateHash(), before);
  tap->mostBodies = SIZE_MAX;

  crowd.back().mass = -1.0F;
  EXPECT_TRUE(invalid(world->addBodies(crowd), {"bodies[999].mass"}));
  EXPECT_EQ(world->stateHash(), before);
  crowd.pop_back();
  const std::vector<BodyId> ids = world->addBodies(crowd).value();
  EXPECT_EQ(serialOf(ids.front()), 4U);
  EXPECT_EQ(slotOf(ids.back()), 998U);
}

TEST_P(SolverCalls, TheSweptModeCanBeTurnedOnAndOffAgain) {
  KEEL_NEEDS(CcdMode::Swept);
  const RigidBody body = add(ball());
  for (const CcdMode mode : {CcdMode::Swept, CcdMode::Disabled}) {
    body.setCcd(mode);
    step();
    EXPECT_EQ(tap->bodies->readBody(body).ccd, mode);
  }
}

}  // namespace
}  // namespace keel::conformance
