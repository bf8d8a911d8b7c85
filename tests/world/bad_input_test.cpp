// Bad input is refused in words that name the call, field, value and rule, and changes nothing.
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

class BadInputTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    body = add(ball({1, 2}).moving({3, 4}));
  }

  // Whatever the test tried, its world must go on as one in which it tried nothing.
  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_TRUE(body.desc() == ball({1, 2}).moving({3, 4}));
      step(3);
      const std::uint32_t checksum = world->checksum();
      SetUp();
      step(3);
      EXPECT_EQ(world->checksum(), checksum);
    }
    TappedTest::TearDown();
  }

  // Creating the body and editing one into it must be refused alike.
  void expectBadBody(const BodyDesc& desc, Words words) {
    EXPECT_TRUE(invalid(world->addBody(desc), words));
    EXPECT_TRUE(invalid(body.update(desc), words));
  }

  void expectBadCollider(const Sketch& desc, Words words) {
    EXPECT_TRUE(invalid(world->addBody(desc), words));
    EXPECT_TRUE(invalid(world->addCollider(body, desc.colliders[0]), words));
    EXPECT_TRUE(invalid(colliderOf(body).update(desc.colliders[0]), words));
  }

  RigidBody body;
};

KEEL_SUITE_ON(BadInput, BadInputTest);

TEST_P(BadInput, AMessageNamesTheCallBodyFieldValueAndRule) {
  const Result<RigidBody> result =
      world->addBody(ball().with(&BodyDesc::name, "crate").plus({.shape = round(-0.5F)}));
  EXPECT_EQ(result.error().message,
            "addBody \"crate\": colliders[1].shape.radius is -0.5; it must be above 0");
  EXPECT_TRUE(invalid(result));
}

TEST_P(BadInput, ANameIsTextAndNeverAFormat) {
  EXPECT_TRUE(
      invalid(world->addBody(ball({}, -1).with(&BodyDesc::name, "{0} {} %s")), {"{0} {} %s"}));
}

TEST_P(BadInput, ADiagnosticNamesTheBodyConcerned) {
  body.applyForce({kNan, 0});
  EXPECT_EQ(diagnostics.at(0).body, body.id());
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
}

TEST_P(BadInput, NoNumberOfABodyMayBeNonFiniteOrHuge) {
  for (const float bad : {kNan, kInfinity, -kInfinity, 1e30F}) {
    SCOPED_TRACE(bad);
    expectBadBody(ball({0, bad}), {"position.y", "must"});
    expectBadBody(ball().with(&BodyDesc::rotation, {0, 0, bad, 1}), {"rotation"});
    expectBadBody(ball().moving({bad, 0}), {"linearVelocity.x"});
    expectBadBody(ball().spinning(bad), {"angularVelocity.z"});
    expectBadBody(ball().with(&BodyDesc::mass, bad), {"mass"});
    expectBadBody(ball().with(&BodyDesc::centerOfMass, Vec3{bad, 0}), {"centerOfMass.x"});
    expectBadBody(ball().with(&BodyDesc::inertia, Mat3{{{bad, 0, 0}, {0, bad, 0}, {0, 0, bad}}}),
                  {"inertia"});
    expectBadBody(ball().with(&BodyDesc::linearDamping, bad), {"linearDamping"});
    expectBadBody(ball().with(&BodyDesc::angularDamping, bad), {"angularDamping"});
    expectBadBody(ball().with(&BodyDesc::gravityScale, bad), {"gravityScale"});
    expectBadBody(ball().with(&BodyDesc::ccdPredictionDistance, bad), {"ccdPredictionDistance"});
  }
}

TEST_P(BadInput, NoNumberOfAColliderMayBeNonFiniteOrHuge) {
  for (const float bad : {kNan, kInfinity, -kInfinity, 1e30F}) {
    SCOPED_TRACE(bad);
    expectBadCollider(ball({}, bad), {"shape.radius", "must"});
    expectBadCollider(ball().with(&ColliderDesc::offset, {{bad, 0}}), {"offset.position.x"});
    expectBadCollider(ball().with(&ColliderDesc::scale, {bad, bad, bad}), {"scale"});
    expectBadCollider(ball().with(&ColliderDesc::friction, bad), {"friction"});
    expectBadCollider(ball().with(&ColliderDesc::restitution, bad), {"restitution"});
    expectBadCollider(ball().with(&ColliderDesc::density, bad), {"density"});
    expectBadCollider(ball().with(&ColliderDesc::surfaceVelocity, {bad, 0}), {"surfaceVelocity.x"});
  }
}

TEST_P(BadInput, NoWriteTakesANonFiniteOrHugeNumber) {
  const Collider collider = colliderOf(body);
  for (const float bad : {kNan, kInfinity, -kInfinity, 1e30F}) {
    SCOPED_TRACE(bad);
    EXPECT_TRUE(invalid(body.applyForce({1, bad}), {"applyForce", "force.y"}));
    EXPECT_TRUE(invalid(body.applyImpulse({1, bad}), {"applyImpulse", "impulse.y"}));
    EXPECT_TRUE(invalid(body.applyForceAtPoint({1, 1}, {bad, 0}), {"point.x"}));
    EXPECT_TRUE(invalid(body.applyImpulseAtPoint({1, 1}, {bad, 0}), {"point.x"}));
    EXPECT_TRUE(invalid(body.applyTorqueZ(bad), {"applyTorque"}));
    EXPECT_TRUE(invalid(body.applyAngularImpulseZ(bad), {"applyAngularImpulse"}));
    EXPECT_TRUE(invalid(body.teleport({bad, 0}), {"teleport", "position.x"}));
    EXPECT_TRUE(invalid(body.teleport({9, 9}, Quat{0, 0, bad, 1}), {"rotation"}));
    EXPECT_TRUE(invalid(body.setLinearVelocity({bad, 0}), {"setLinearVelocity"}));
    EXPECT_TRUE(invalid(body.setAngularVelocityZ(bad), {"setAngularVelocity"}));
    EXPECT_TRUE(invalid(body.setMass(bad), {"setMass"}));
    EXPECT_TRUE(invalid(body.setLinearDamping(bad), {"setLinearDamping"}));
    EXPECT_TRUE(invalid(body.setAngularDamping(bad), {"setAngularDamping"}));
    EXPECT_TRUE(invalid(body.setGravityScale(bad), {"setGravityScale"}));
    EXPECT_TRUE(invalid(collider.setShape(round(bad)), {"setShape"}));
    EXPECT_TRUE(invalid(collider.setFriction(bad), {"setFriction"}));
    EXPECT_TRUE(invalid(collider.setRestitution(bad), {"setRestitution"}));
    EXPECT_TRUE(invalid(collider.setDensity(bad), {"setDensity"}));
    EXPECT_TRUE(invalid(collider.setSurfaceVelocity({bad, 0}), {"setSurfaceVelocity"}));
    EXPECT_TRUE(invalid(world->setGravity({0, bad}), {"setGravity", "gravity.y"}));
  }
}

TEST_P(BadInput, ValuesOutsideTheirRangeAreRefused) {
  expectBadBody(ball().with(&BodyDesc::mass, 0.0F), {"mass is 0", "above 0"});
  expectBadBody(ball().with(&BodyDesc::mass, 1e-20F), {"mass", "at least"});
  expectBadBody(ball().with(&BodyDesc::linearDamping, -1), {"linearDamping is -1"});
  expectBadBody(ball().with(&BodyDesc::rotation, {0, 0, 0, 0}), {"rotation", "unit"});
  expectBadBody(ball().with(&BodyDesc::inertia, Mat3{}), {"inertia"});
  expectBadBody(ball().as(static_cast<BodyType>(9)), {"type is 9"});
  expectBadBody(ball().with(&BodyDesc::ccd, static_cast<CcdMode>(9)), {"ccd is 9"});
  expectBadCollider(ball().with(&ColliderDesc::friction, -0.5F), {"friction is -0.5"});
  expectBadCollider(ball().with(&ColliderDesc::restitution, 1.5F),
                    {"restitution is 1.5", "at most 1"});
  expectBadCollider(ball().with(&ColliderDesc::density, -1.0F), {"density is -1"});
  expectBadCollider(ball().with(&ColliderDesc::oneWay, Vec3{}), {"oneWay", "zero"});
}

TEST_P(BadInput, ShapesThatCannotBeSimulatedAreRefused) {
  const Shape degenerate = planar() ? Shape(Polygon{{{0, 0}, {1, 1}, {2, 2}}})
                                    : Shape(ConvexHull{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}});
  expectBadCollider(dynamic(degenerate), {"shape"});
  expectBadCollider(dynamic(Shape{}), {"shape"});
  expectBadCollider(dynamic(planar() ? Shape(Sphere{1}) : Shape(Circle{1})),
                    {planar() ? "Sphere" : "Circle"});
  expectBadCollider(ball().with(&ColliderDesc::scale, {1, 2, 1}), {"scale"});
  expectBadCollider(crate().with(&ColliderDesc::scale, {0, 1, 1}), {"scale"});
}

TEST_P(BadInput, AHollowShapeCannotBeOnADynamicBody) {
  const Shape hollow = planar() ? Shape(Polyline{{{0, 0}, {1, 0}}})
                                : Shape(TriangleMesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {0, 1, 2}});
  expectBadCollider(dynamic(hollow), {toString(hollow.type()), "dynamic"});
  const RigidBody terrain = add(dynamic(hollow).as(BodyType::Static));
  EXPECT_TRUE(invalid(terrain.setControlMode(BodyType::Dynamic), {"setControlMode"}));
  EXPECT_EQ(terrain.type(), BodyType::Static);
  world->removeBody(terrain);
}

TEST_P(BadInput, ADynamicBodyNeedsAMassOrSomethingToDeriveOneFrom) {
  const Sketch bare = ball().derivingMass();
  EXPECT_TRUE(invalid(world->addBody({.type = BodyType::Dynamic}), {"mass"}));
  EXPECT_TRUE(invalid(world->addBody(bare.with(&ColliderDesc::sensor, true)), {"mass"}));
  EXPECT_TRUE(invalid(world->addBody(bare.with(&ColliderDesc::density, 0.0F)), {"mass"}));
  const RigidBody marker = add({});
  EXPECT_TRUE(invalid(marker.setControlMode(BodyType::Dynamic), {"mass"}));
  world->removeBody(marker);
}

TEST_P(BadInput, MaterialsAreCheckedWhenAddedAndUpdated) {
  const Material material = *world->addMaterial({});
  const std::pair<MaterialDesc, const char*> cases[] = {
      {{.friction = -1}, "friction is -1"},
      {{.restitution = 2}, "restitution is 2"},
      {{.density = kNan}, "density is nan"},
      {{.frictionCombine = static_cast<Combine>(9)}, "frictionCombine is 9"},
      {{.rollingFriction = -1.0F}, "rollingFriction is -1"},
      {{.spinningFriction = kInfinity}, "spinningFriction is inf"},
  };
  for (const auto& bad : cases) {
    EXPECT_TRUE(invalid(world->addMaterial(bad.first), {"addMaterial", bad.second}));
    EXPECT_TRUE(invalid(material.update(bad.first), {"update", bad.second}));
  }
  EXPECT_TRUE(material.desc() == MaterialDesc{});
  EXPECT_EQ(world->materials().size(), 1U);
}

TEST_P(BadInput, AFlatWorldRefusesWhatLeavesItsPlane) {
  KEEL_NEEDS(Dimension::Two);
  expectBadBody(ball({0, 0, 1}), {"position.z is 1", "2D"});
  expectBadBody(ball().moving({0, 0, 1}), {"linearVelocity.z"});
  expectBadBody(ball().with(&BodyDesc::angularVelocity, {1, 0, 0}), {"angularVelocity"});
  expectBadBody(ball().with(&BodyDesc::rotation, Quat::fromAxisAngle({1, 0, 0}, 1)), {"rotation"});
  expectBadCollider(ball().with(&ColliderDesc::offset, {{0, 0, 1}}), {"offset.position.z"});
  EXPECT_TRUE(invalid(body.applyForce({0, 0, 1}), {"force.z"}));
  EXPECT_TRUE(invalid(body.applyTorque({0, 1, 0}), {"torque"}));
  EXPECT_TRUE(invalid(body.teleport({0, 0, 1}), {"position.z"}));
  EXPECT_TRUE(invalid(world->setGravity({0, 0, -9.81F}), {"gravity.z"}));
}

TEST_P(BadInput, StepRefusesADtOutsideTheLimits) {
  for (const float dt : {0.0F, -kDt, kNan, kInfinity, limits::kMinStep / 2, limits::kMaxStep * 2}) {
    EXPECT_TRUE(invalid(world->step(dt), {"step", "dt"})) << dt;
  }
  EXPECT_EQ(world->stepCount(), 0U);
  EXPECT_EQ(tap->steps, 0);
}

TEST_P(BadInput, WritesThatDoNotSuitTheBodysTypeAreRefused) {
  EXPECT_TRUE(
      refused(body.setKinematicTarget({}), ErrorCode::InvalidState, {"setKinematicTarget"}));
  for (const BodyType type : {BodyType::Static, BodyType::KinematicPosition}) {
    const RigidBody other = add(ball({9, 9}).as(type));
    EXPECT_TRUE(refused(other.setLinearVelocity({1, 0}), ErrorCode::InvalidState));
    EXPECT_TRUE(refused(other.setAngularVelocityZ(1), ErrorCode::InvalidState));
    EXPECT_TRUE(refused(other.sleep(), ErrorCode::InvalidState));
    if (type == BodyType::KinematicPosition) {
      EXPECT_TRUE(invalid(other.setKinematicTarget({{kNan, 0}}), {"position.x"}));
    }
    world->removeBody(other);
  }
}

TEST_P(BadInput, InheritanceNeedsBothTargetsATimeAndATypeWithAVelocity) {
  constexpr BodyType kDriven = BodyType::KinematicVelocity;
  const Pose moved{{1, 0}};
  EXPECT_TRUE(invalid(body.setControlMode(kDriven, {.previousTarget = moved, .dt = kDt})));
  EXPECT_TRUE(invalid(body.setControlMode(kDriven, {.currentTarget = moved, .dt = kDt})));
  EXPECT_TRUE(invalid(body.setControlMode(kDriven, {Pose{}, moved, 0.0F}), {"dt"}));
  EXPECT_TRUE(
      invalid(body.setControlMode(kDriven, {Pose{}, Pose{{kNan, 0}}, kDt}), {"currentTarget"}));
  EXPECT_TRUE(invalid(body.setControlMode(BodyType::Static, {Pose{}, moved, kDt})));
  if (!planar()) return;
  const Pose tilted{{}, Quat::fromAxisAngle({1, 0, 0}, 1)};
  EXPECT_TRUE(invalid(body.setControlMode(kDriven, {Pose{}, tilted, kDt}), {"about Z"}));
}

TEST_P(BadInput, BadOptionsCreateNoWorld) {
  const std::pair<WorldOptions, const char*> cases[] = {
      {{.gravity = Vec3{kNan, 0}}, "gravity.x"},
      {{.sleeping = {.linearThreshold = -1.0F}}, "sleeping.linearThreshold"},
      {{.sleeping = {.angularThreshold = kNan}}, "sleeping.angularThreshold"},
      {{.sleeping = {.seconds = -1.0F}}, "sleeping.seconds"},
      {{.units = {.metersPerLength = 0}}, "units.metersPerLength"},
      {{.units = {.kilogramsPerMass = -1}}, "units.kilogramsPerMass"},
      {{.plane = {.normal = {}}}, "plane.normal"},
      {{.plane = {.xAxis = {0, 0, 1}}}, "plane.xAxis"},
      {{.destroyBelowHeight = kNan}, "destroyBelowHeight"},
      {{.bounceThreshold = -1.0F}, "bounceThreshold"},
      {{.solverIterations = 0}, "solverIterations"},
      {{.threads = 0}, "threads"},
  };
  for (const auto& bad : cases) EXPECT_TRUE(invalid(tryCreate(bad.first), {"create", bad.second}));
}

KEEL_SUITE(EdgeInput);

TEST_P(EdgeInput, RoundingNoiseIsForgiven) {
  const RigidBody body =
      add(ball({1, 2, 1e-7F}).with(&BodyDesc::rotation, {1e-7F, 0, 0.707F, 0.707F}));
  step();
  EXPECT_NEAR(body.rotation().angle(), kPi / 2, 1e-5F);
  EXPECT_NEAR(length(body.rotation() * Vec3{1, 0}), 1, 1e-5F);
  EXPECT_TRUE(!planar() || body.position().z == 0);
}

TEST_P(EdgeInput, TheLargestAcceptedValuesLeaveEveryBodyFinite) {
  for (const float dt : {limits::kMinStep, kDt, limits::kMaxStep}) {
    for (const float mass : {limits::kMinMass, limits::kMaxMass}) {
      open({.gravity = Vec3{0, -limits::kMaxAcceleration}});
      add(ground());
      const RigidBody body = add(crate({0, 0.5F})
                                     .with(&BodyDesc::mass, mass)
                                     .moving({limits::kMaxSpeed, 0})
                                     .spinning(limits::kMaxSpeed));
      const RigidBody neighbour = add(crate({0, 1.5F}));
      body.applyImpulse({limits::kMaxEffort, 0});
      body.applyForce({limits::kMaxEffort, 0});
      body.applyTorqueZ(limits::kMaxEffort);
      step(3, dt);
      for (const RigidBody each : {body, neighbour}) {
        EXPECT_LT(length(each.position()) + length(each.linearVelocity()), kInfinity);
      }
      EXPECT_TRUE(neighbour.enabled()) << dt << " s, " << mass << " kg";
      diagnostics.clear();  // Such values draw warnings, and a push may be refused as too strong.
    }
  }
}

}  // namespace
}  // namespace keel::conformance
