// How a free body answers gravity, forces, impulses and damping, in the order of the calls.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Dynamics);

TEST_P(Dynamics, ABodyFallsAtStandardGravityWhateverItsMass) {
  const RigidBody light = add(ball({0, 10}));
  const RigidBody heavy = add(ball({5, 10}).with(&BodyDesc::mass, 500.0F));
  run(1);
  EXPECT_THAT(light.linearVelocity(), isNear({0, -kG}));
  EXPECT_THAT(heavy.linearVelocity(), isNear({0, -kG}));
  // A first-order integrator is ahead of the parabola by g·t·dt/2, which is 8 cm.
  EXPECT_THAT(light.position(), isNear({0, 10 - kG / 2}, 0.09F));
}

TEST_P(Dynamics, GravityActsInAnyDirectionTimesTheBodysScale) {
  open({.gravity = Vec3{3, 1}});
  const RigidBody doubled = add(ball().with(&BodyDesc::gravityScale, 2));
  const RigidBody reversed = add(ball({-5, 0}).with(&BodyDesc::gravityScale, -1));
  run(1);
  EXPECT_THAT(doubled.linearVelocity(), isNear({6, 2}));
  EXPECT_THAT(reversed.linearVelocity(), isNear({-3, -1}));
}

TEST_P(Dynamics, NewGravityActsFromTheNextStep) {
  const RigidBody body = add(ball());
  world->setGravity({6, 0});
  step();
  EXPECT_EQ(world->options().gravity, (Vec3{6, 0}));
  EXPECT_THAT(body.linearVelocity(), isNear({6 * kDt, 0}));
}

TEST_P(Dynamics, AFreeBodyKeepsItsVelocityAndSpin) {
  const RigidBody body = add(ball().weightless().moving({3, -2}).spinning(1.5F));
  run(1);
  EXPECT_THAT(body.position(), isNear({3, -2}));
  EXPECT_THAT(body.linearVelocity(), isNear({3, -2}));
  EXPECT_THAT(body.angularVelocity(), isNear({0, 0, 1.5F}));
  EXPECT_NEAR(body.rotation().angle(), 1.5F, kRounding);
}

TEST_P(Dynamics, AStepAdvancesByExactlyItsDt) {
  const RigidBody body = add(ball().weightless().moving({2, 0}));
  for (const float dt : {0.001F, 0.05F, 0.2F}) step(1, dt);
  EXPECT_THAT(body.position(), isNear({0.502F, 0}, 1e-5F));
}

TEST_P(Dynamics, AStaticBodyIgnoresGravityVelocityAndPushes) {
  const RigidBody body = add(fixed(round(1), {1, 2}).moving({3, 0}).spinning(1));
  body.applyForce({100, 0});
  body.applyImpulse({100, 0});
  run(0.5F);
  EXPECT_EQ(body.pose(), (Pose{{1, 2}}));
  EXPECT_EQ(body.linearVelocity(), Vec3{});
  EXPECT_EQ(body.angularVelocity(), Vec3{});
}

TEST_P(Dynamics, AnImpulseActsInTheNextStep) {
  const RigidBody body = add(ball().weightless().with(&BodyDesc::mass, 2.5F));
  body.applyImpulse({7.5F, 0});
  EXPECT_EQ(body.linearVelocity(), Vec3{});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({3, 0}, 1e-5F));
  EXPECT_THAT(body.position(), isNear({0.05F, 0}, 1e-5F));
}

TEST_P(Dynamics, ForcesAddUpAndLastOneStep) {
  const RigidBody body = add(ball().weightless().with(&BodyDesc::mass, 2.0F));
  body.applyForce({120, 0});
  body.applyForce({120, 360});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({2, 3}));
  step(5);
  EXPECT_THAT(body.linearVelocity(), isNear({2, 3}));
}

TEST_P(Dynamics, TorquesAddUpAndLastOneStep) {
  const RigidBody body = add(ball().weightless());
  const float inertia = planar() ? 0.125F : 0.1F;
  body.applyTorqueZ(6);
  body.applyTorque({0, 0, 6});
  step(5);
  EXPECT_THAT(body.angularVelocity(), isNear({0, 0, 12 * kDt / inertia}));
  EXPECT_THAT(body.linearVelocity(), isNear({}));
}

TEST_P(Dynamics, AnAngularImpulseActsOnTheAuthoredInertia) {
  const Mat3 inertia{{{4, 0, 0}, {0, 4, 0}, {0, 0, 4}}};
  const RigidBody body = add(ball().weightless().with(&BodyDesc::inertia, inertia));
  body.applyAngularImpulseZ(2);
  body.applyAngularImpulse({0, 0, 4});
  step();
  EXPECT_NEAR(body.angularVelocityZ(), 1.5F, kRounding);
}

TEST_P(Dynamics, InertiaTurnsWithTheBodyAndKeepsItsProducts) {
  KEEL_NEEDS(Dimension::Three);
  // Its principal moments are 1 along (1, -1, 0), 3 along (1, 1, 0) and 3.5 along Z.
  const Mat3 inertia{{{2, 1, 0}, {1, 2, 0}, {0, 0, 3.5F}}};
  const Quat turn = Quat::fromAxisAngle({1, 2, 3}, 1);
  const Sketch top =
      ball().weightless().with(&BodyDesc::inertia, inertia).with(&BodyDesc::rotation, turn);
  const RigidBody byImpulse = add(top);
  const RigidBody byTorque = add(top.with(&BodyDesc::position, {5, 0}));
  byImpulse.applyAngularImpulse(turn * Vec3{3, 3});
  byTorque.applyTorque(turn * Vec3{1, -1} / kDt);
  step();
  EXPECT_THAT(byImpulse.angularVelocity(), isNear(turn * Vec3{1, 1}));
  EXPECT_THAT(byTorque.angularVelocity(), isNear(turn * Vec3{1, -1}));
}

TEST_P(Dynamics, APushOffCentreAlsoSpins) {
  const RigidBody struck = add(ball({2, 3}).weightless());
  const RigidBody pressed = add(ball({8, 3}).weightless());
  struck.applyImpulseAtPoint({1, 0}, {2, 3.5F});
  pressed.applyForceAtPoint({60, 0}, {8, 3.5F});
  step();
  for (const RigidBody body : {struck, pressed}) {
    EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
    EXPECT_NEAR(body.angularVelocityZ(), planar() ? -4 : -5, kRounding);
  }
}

TEST_P(Dynamics, ADynamicBodyTurnsAboutItsCentreOfMass) {
  const RigidBody body =
      add(ball().weightless().with(&ColliderDesc::offset, {{2, 0}}).spinning(kPi));
  run(1);
  // Half a turn. Integrating a quaternion to first order loses about a milliradian in it.
  EXPECT_THAT(body.centerOfMass(), isNear({2, 0}));
  EXPECT_THAT(body.position(), isNear({4, 0}, 0.005F));
  EXPECT_THAT(body.linearVelocity(), isNear({}));
  EXPECT_THAT(body.velocityAtPoint({3, 0}), isNear({0, kPi}, 0.005F));
}

TEST_P(Dynamics, AForceActsAtTheAuthoredCentreOfMass) {
  const RigidBody body = add(ball().weightless().with(&BodyDesc::centerOfMass, Vec3{0, 0.25F}));
  body.applyForce({60, 0});
  body.applyImpulseAtPoint({1, 0}, {0, 0.25F});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({2, 0}));
  EXPECT_THAT(body.angularVelocity(), isNear({}));
}

TEST_P(Dynamics, ABodyWithNoColliderFallsAndTurnsLikeABall) {
  const RigidBody body = add({.type = BodyType::Dynamic, .mass = 2.0F});
  body.applyAngularImpulseZ(1);
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG}));
  EXPECT_NEAR(body.angularVelocityZ(), planar() ? 4 : 5, kRounding);
}

TEST_P(Dynamics, EachStepDividesVelocityByOnePlusDampingTimesDt) {
  const Sketch flying = ball().weightless().sleepless().moving({10, 0}).spinning(10);
  const RigidBody light =
      add(flying.with(&BodyDesc::linearDamping, 2).with(&BodyDesc::angularDamping, 5));
  const RigidBody heavy =
      add(flying.with(&BodyDesc::position, {0, 5}).with(&BodyDesc::linearDamping, 120));
  step();
  EXPECT_THAT(heavy.linearVelocity(), isNear({10.0F / 3, 0}));
  step(19);
  EXPECT_NEAR(light.linearVelocity().x, 10 / std::pow(1 + 2 * kDt, 20.0F), kRounding);
  EXPECT_NEAR(light.angularVelocityZ(), 10 / std::pow(1 + 5 * kDt, 20.0F), kRounding);
}

TEST_P(Dynamics, AFlatWorldKeepsItsBodiesExactlyInThePlaneWithPositiveW) {
  KEEL_NEEDS(Dimension::Two);
  const RigidBody body = add(ball().moving({1, 0}).spinning(10));
  for (int done = 0; done < 90; ++done) {
    step();
    const Quat turn = body.rotation();
    ASSERT_TRUE(turn.x == 0 && turn.y == 0 && turn.w >= 0 && body.position().z == 0) << done;
  }
}

TEST_P(Dynamics, TheSolverHoldsWhatTheWorldReports) {
  std::unique_ptr<SolverAdapter> adapter = makeAdapter();
  SolverAdapter& solver = *adapter;
  PhysicsWorld own = *PhysicsWorld::create(
      std::move(adapter), {.dimension = GetParam().dimension, .determinism = Determinism::Off});
  const RigidBody body = *own.addBody(ball({1, 2})
                                          .with(&BodyDesc::mass, 3.0F)
                                          .with(&ColliderDesc::offset, {{1, 0}})
                                          .moving({1, 0})
                                          .spinning(2));
  ASSERT_TRUE(own.step(kDt));
  const SolverBodyState held = solver.bodyAccess().readBody(body);
  EXPECT_NEAR(held.mass, 3, kRounding);
  EXPECT_THAT(held.centerOfMass, isNear(body.centerOfMass()));
  EXPECT_THAT(held.motion.pose.position, isNear(body.position()));
  EXPECT_THAT(held.motion.linearVelocity, isNear(body.linearVelocity()));
  EXPECT_THAT(held.motion.angularVelocity, isNear(body.angularVelocity()));
  EXPECT_EQ(held.ccd, CcdMode::Automatic);
}

KEEL_SUITE(OrderOfWrites);

TEST_P(OrderOfWrites, SettingAVelocityDropsOnlyEarlierImpulsesOnIt) {
  const RigidBody body = add(ball().weightless());
  body.applyImpulse({100, 0});
  body.applyAngularImpulseZ(body.inertia().m[2][2]);
  body.setLinearVelocity({1, 0});
  EXPECT_EQ(body.linearVelocity(), (Vec3{1, 0}));
  body.applyImpulse({0, 2});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({1, 2}));
  EXPECT_NEAR(body.angularVelocityZ(), 1, kRounding);
}

TEST_P(OrderOfWrites, SettingASpinDropsOnlyTheAngularPartOfAnImpulse) {
  const RigidBody body = add(ball().weightless());
  body.applyImpulseAtPoint({1, 0}, {0, 0.5F});
  body.setAngularVelocityZ(2);
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
  EXPECT_NEAR(body.angularVelocityZ(), 2, kRounding);
}

TEST_P(OrderOfWrites, SettingAVelocityKeepsPendingForces) {
  const RigidBody body = add(ball().weightless());
  body.applyForce({60, 0});
  body.setLinearVelocity({0, 1});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({1, 1}));
}

TEST_P(OrderOfWrites, ATeleportAfterAPushDoesNotChangeTheSpin) {
  const RigidBody body = add(ball().weightless());
  body.applyImpulseAtPoint({1, 0}, {0, 0.5F});
  body.applyForceAtPoint({60, 0}, {0, 0.5F});
  body.teleport({0, 50});
  step();
  EXPECT_NEAR(body.angularVelocityZ(), planar() ? -8 : -10, kRounding);
}

TEST_P(OrderOfWrites, ATeleportKeepsTheVelocitiesAndByDefaultTheRotation) {
  const RigidBody body = add(ball().weightless().moving({3, 0}).spinning(1));
  step(6);
  const Quat before = body.rotation();
  body.teleport({10, 20});
  EXPECT_EQ(body.pose(), (Pose{{10, 20}, before}));
  body.teleport({10, 20}, Quat::fromAngle(1));
  step();
  EXPECT_THAT(body.position(), isNear({10 + 3 * kDt, 20}));
  EXPECT_NEAR(body.rotation().angle(), 1 + kDt, kRounding);
}

}  // namespace
}  // namespace keel::conformance
