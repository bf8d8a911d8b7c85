// What the core does when an adapter declares less, and the warnings that it gives once each.
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

constexpr ErrorCode kUnsupported = ErrorCode::Unsupported;

KEEL_SUITE_ON(Undeclared, TappedTest);

TEST_P(Undeclared, ADimensionOrDeterminismTierCreatesNoWorld) {
  EXPECT_TRUE(refused(tryCreate({.dimension = planar() ? Dimension::Three : Dimension::Two}),
                      kUnsupported, {"dimension"}));
  tap->editCapabilities = [](Capabilities& c) { c.determinism = Determinism::SameRuntime; };
  EXPECT_TRUE(refused(tryCreate({.determinism = Determinism::SamePlatform}), kUnsupported,
                      {"determinism"}));
  EXPECT_TRUE(tryCreate({.determinism = Determinism::Off}));
}

TEST_P(Undeclared, AShapeIsRefusedByName) {
  const ShapeType type = box(1, 1).type();
  openDeclaring([=](Capabilities& c) { c.dynamicShapes.erase(type); });
  const RigidBody slab = add(ground());
  EXPECT_TRUE(refused(world->addBody(crate()), kUnsupported, {toString(type)}));
  EXPECT_TRUE(refused(slab.setControlMode(BodyType::Dynamic), kUnsupported, {toString(type)}));
  openDeclaring([=](Capabilities& c) { c.shapes.erase(type); });
  EXPECT_TRUE(refused(world->addBody(ground()), kUnsupported, {toString(type)}));
}

TEST_P(Undeclared, ACharacterNeedsBothQueriesAndItsShape) {
  for (const QueryType query : {QueryType::ShapeCast, QueryType::Overlap}) {
    openDeclaring([=](Capabilities& c) { c.queries.erase(query); });
    EXPECT_TRUE(refused(world->addCharacter({}), kUnsupported, {"shape casts and overlaps"}));
  }
  openDeclaring([](Capabilities& c) { c.dynamicShapes.erase(ShapeType::Capsule); });
  EXPECT_TRUE(refused(world->addCharacter({}), kUnsupported, {"Capsule"}));
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(Undeclared, AFeatureIsRefusedAtCreationAndInAnEdit) {
  openDeclaring([](Capabilities& c) {
    c.features = {};
    c.queries = {};
    c.ccdModes = {CcdMode::Disabled};
  });
  const RigidBody body = add(ball());
  const std::pair<Sketch, const char*> requests[] = {
      {ball().with(&BodyDesc::ccd, CcdMode::Swept), "ccd"},
      {ball().with(&BodyDesc::lockTranslation, {.x = true}), "lockTranslation"},
      {ball().with(&BodyDesc::lockRotation, {.z = true}), "lockRotation"},
      {ball().with(&ColliderDesc::sensor, true), "sensor"},
      {ball().with(&ColliderDesc::oneWay, Vec3{0, 1}), "oneWay"},
      {ball().with(&ColliderDesc::surfaceVelocity, {1, 0}), "surfaceVelocity"},
  };
  for (const auto& [desc, field] : requests) {
    EXPECT_TRUE(refused(world->addBody(desc), kUnsupported, {field}));
    const bool ofBody = desc.colliders == ball().colliders;
    EXPECT_TRUE(refused(ofBody ? body.update(desc) : colliderOf(body).update(desc.colliders[0]),
                        kUnsupported, {field}));
  }
  EXPECT_TRUE(body.desc() == ball());
}

TEST_P(Undeclared, WithoutSleepAWorldActsAsIfItWereOff) {
  openDeclaring([](Capabilities& c) { c.features.erase(Feature::Sleep); });
  const RigidBody body = add(ball().weightless().asleep());
  run(2);
  EXPECT_FALSE(body.sleeping());
  EXPECT_FALSE(tap->settings.sleepEnabled);
}

TEST_P(Undeclared, WithoutQueriesASleeperStillWakesWhenItsSupportGoes) {
  openDeclaring([](Capabilities& c) { c.queries = {}; });
  const RigidBody slab = add(ground());
  const RigidBody body = add(ball({0, 0.5F}).asleep());
  step();
  world->removeBody(slab);
  step();
  EXPECT_FALSE(body.sleeping());
}

TEST_P(Undeclared, LimitsOnSizeAndNumberAreEnforced) {
  openDeclaring([](Capabilities& c) {
    c.limits.smallestFeature = 0.2F;
    c.limits.maxBodies = 2;
  });
  EXPECT_TRUE(invalid(world->addBody(fixed(box(1, 0.05F))), {"0.05", "smallest feature"}));
  const RigidBody first = add(ball());
  EXPECT_TRUE(refused(world->addBodies(std::vector<BodyDesc>(2)), ErrorCode::LimitExceeded));
  add(ball());
  EXPECT_TRUE(refused(world->addBody(ball()), ErrorCode::LimitExceeded, {"2"}));
  world->removeBody(first);
  EXPECT_TRUE(world->addBody(ball()));
}

TEST_P(Undeclared, ATuningValueIsKeptWithOneWarning) {
  const std::pair<WorldOptions, const char*> cases[] = {
      {{.sleeping = {.linearThreshold = 0.3F}}, "linearThreshold"},
      {{.sleeping = {.angularThreshold = 0.3F}}, "angularThreshold"},
      {{.sleeping = {.seconds = 3.0F}}, "seconds"},
      {{.bounceThreshold = 3.0F}, "bounceThreshold"},
      {{.solverIterations = 33}, "solverIterations"},
      {{.threads = 2}, "threads"},
  };
  for (const auto& authored : cases) {
    openDeclaring(
        [](Capabilities& c) {
          c.tuning = {};
          c.features.erase(Feature::Threads);
        },
        authored.first);
    EXPECT_TRUE(warned({authored.second}));
  }
  EXPECT_EQ(tap->settings.threads, 1);
}

TEST_P(Undeclared, WithoutLivePropertiesAWriteIsKeptAndWarnsOnceForEachBodyAndField) {
  tap->hidesTuning = true;
  open();
  EXPECT_FALSE(world->supportsLiveProperties());
  for (const float x : {0.0F, 5.0F}) {
    const RigidBody body = add(ball({x, 0}));
    step();
    const std::pair<std::function<void(float)>, const char*> writes[] = {
        {[&](float value) { body.setMass(value); }, "mass"},
        {[&](float value) { body.setLinearDamping(value); }, "linearDamping"},
        {[&](float value) { body.setGravityScale(value); }, "gravityScale"},
        {[&](float value) { colliderOf(body).setFriction(value); }, "friction"},
        {[&](float value) { body.setAngularDamping(value); }, "angularDamping"},
        {[&](float value) { colliderOf(body).setRestitution(value / 4); }, "restitution"},
    };
    for (const auto& write : writes) {
      for (const float value : {2.0F, 3.0F}) {
        write.first(value);
        step();
      }
      EXPECT_TRUE(warned({write.second}));
    }
    EXPECT_EQ(body.mass(), 3);
    EXPECT_EQ(body.desc().gravityScale, 3);
  }
}

TEST_P(Undeclared, WithoutLivePropertiesAKeptValueActsOnceTheBodyIsAddedAgain) {
  tap->hidesTuning = true;
  open();
  const RigidBody old = add(ball().derivingMass());
  old.setGravityScale(2);
  EXPECT_TRUE(warned({"gravityScale"}));
  old.setCcd(CcdMode::Swept);
  EXPECT_TRUE(warned({"ccd"}));
  colliderOf(old).setDensity(5.0F);
  EXPECT_TRUE(warned({"density"}));
  const BodyDesc kept = old.desc();
  world->removeBody(old);
  const RigidBody body = add(kept);
  step();
  EXPECT_NEAR(body.linearVelocity().y, -2 * kG * kDt, kRounding);
  EXPECT_EQ(tap->bodies->readBody(body).ccd, CcdMode::Swept);
  EXPECT_NEAR(tap->bodies->readBody(body).mass, 5 * kPi / (planar() ? 4 : 6), kRounding);
}

TEST_P(Undeclared, WithoutLivePropertiesFiltersAndIgnoringStillWork) {
  tap->hidesTuning = true;
  open();
  const RigidBody floor = add(ground());
  const RigidBody balls[] = {add(ball({0, 0.5F})), add(ball({3, 0.5F})), add(ball({6, 0.5F}))};
  step(5);
  colliderOf(balls[0]).setFilter({.mask = 0});
  colliderOf(balls[1]).setSensor(true);
  balls[2].ignore(floor);
  run(1);
  for (const RigidBody body : balls) EXPECT_LT(body.position().y, -3);
}

KEEL_SUITE_ON(Warnings, TappedTest);

TEST_P(Warnings, ACoordinateBeyondTenKilometresWarnsOnce) {
  open({.units = {.metersPerLength = 0.01F}});
  const RigidBody body = add(ball({900'000, 0}, 50));
  EXPECT_TRUE(diagnostics.empty());
  body.teleport({1'100'000, 0});
  body.teleport({1'200'000, 0});
  step(3);
  EXPECT_TRUE(warned());
}

TEST_P(Warnings, ABodyThatIsAddedDrivenOrFliesBeyondTenKilometresWarnsToo) {
  const std::function<void()> ways[] = {[&] {
                                          add(fixed(round(1), {0, -10'001}));
                                        },
                                        [&] {
                                          add(ball({9'999, 0}).moving({60, 0}));
                                        },
                                        [&] {
                                          add(ball({9'999.9F, 0}).as(BodyType::KinematicPosition))
                                              .setKinematicTarget({{10'000.5F, 0}});
                                        }};
  for (const auto& way : ways) {
    open();
    way();
    step(5);
    EXPECT_TRUE(warned({"10 km"})) << &way - ways;
  }
}

TEST_P(Warnings, AMovingColliderOfExtremeSizeWarnsOnceAndAStaticOneDoesNot) {
  openDeclaring([](Capabilities& c) { c.limits.smallestFeature = 0.001F; }, kWeightless);
  for (const float radius : {0.004F, 2000.0F}) {
    world->removeBody(add(fixed(round(radius))));
    EXPECT_TRUE(diagnostics.empty());
    open(kWeightless);
    const RigidBody body = add(ball({}, radius));
    colliderOf(body).setShape(round(radius * 1.1F));
    step(3);
    EXPECT_TRUE(warned()) << radius;
  }
}

TEST_P(Warnings, ASpeedThatTheSolverWillClampWarnsOnce) {
  using Limit = float SolverLimits::*;
  const std::pair<Limit, float> clamps[] = {{&SolverLimits::maxSpeed, 10.0F},
                                            {&SolverLimits::maxAngularSpeed, 10.0F},
                                            {&SolverLimits::maxDistancePerStep, 10 * kDt},
                                            {&SolverLimits::maxAnglePerStep, 10 * kDt}};
  for (const auto& clamp : clamps) {
    const auto declare = [clamp](Capabilities& c) {
      c.limits.*clamp.first = clamp.second;
      c.queries.erase(QueryType::Overlap);  // or the core would lift the limits on a step
    };
    openDeclaring(declare, kWeightless);
    const RigidBody body = add(ball().moving({9, 0}).spinning(9));
    step();
    EXPECT_TRUE(diagnostics.empty());
    body.setLinearVelocity({20, 0});
    body.setAngularVelocityZ(20);
    step(3);
    EXPECT_TRUE(warned()) << "clamp " << &clamp - clamps;
  }
}

TEST_P(Warnings, ABodyLeftWithNothingToDeriveAMassFromKeepsItsLast) {
  const std::function<void(Collider)> edits[] = {
      [&](Collider collider) { world->removeCollider(collider); },
      [](Collider collider) { collider.setSensor(true); },
      [](Collider collider) { collider.setDensity(0.0F); },
  };
  for (const auto& edit : edits) {
    open(kWeightless);
    const RigidBody body = add(crate().derivingMass().with(&ColliderDesc::density, 4.0F));
    edit(colliderOf(body));
    body.applyForce({240, 0});
    step();
    EXPECT_TRUE(warned({"mass"}));
    EXPECT_FLOAT_EQ(body.mass(), 4);
    EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
  }
}

}  // namespace
}  // namespace keel::conformance
