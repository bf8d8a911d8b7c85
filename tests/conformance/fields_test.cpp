// Force fields as a solver feels them: how bodies move, sleep and wake in one.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Fields);

TEST_P(Fields, AForceMovesLightBodiesMoreAndAnAccelerationMovesAllAlike) {
  open(kWeightless);
  const RigidBody light = add(ball());
  const RigidBody heavy = add(ball({0, 9}).with(&BodyDesc::mass, 4.0F).weightless());
  addField({.law = UniformField{{2, 0}}});
  addField({.law = UniformField{{0, 3}}, .effect = FieldEffect::Acceleration});
  run(1);
  EXPECT_THAT(light.linearVelocity(), isNear({2, 3}));
  EXPECT_THAT(heavy.linearVelocity(), isNear({0.5F, 3}));
}

TEST_P(Fields, DragDoesNotReverseABodyThatAnImpulseHasStopped) {
  open(kWeightless);
  addField({.law = DragField{60}});
  const RigidBody body = add(ball().moving({10, 0}));
  body.applyImpulse({-10, 0});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({}));
}

TEST_P(Fields, AWindThatWakesSleepersKeepsABodyDriftingHoweverSlowly) {
  open(kWeightless);
  addField({.law = WindField{.velocity = {0.025F, 0}, .coefficient = 100}, .wakesSleepers = true});
  const RigidBody body = add(ball());
  run(4);
  EXPECT_NEAR(body.position().x, 0.1F, kRounding);
}

TEST_P(Fields, PushAtTheCentreOfMassOnTopOfGravityAndForces) {
  const RigidBody body = add(ball().with(&ColliderDesc::offset, {{2, 1}}));
  addField({.law = UniformField{{60, 60}}});
  body.applyForce({120, 0});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({3, 1 - kG * kDt}));
  EXPECT_THAT(body.angularVelocity(), isNear({}));
}

TEST_P(Fields, DragGivesATerminalVelocity) {
  const RigidBody body = add(ball().with(&BodyDesc::mass, 2.0F));
  addField({.law = DragField{8}});
  run(3);
  EXPECT_NEAR(body.linearVelocity().y, -2 * kG / 8, kRounding);
}

TEST_P(Fields, AnAttractorHoldsABodyInOrbit) {
  open(kWeightless);
  const RigidBody moon = add(ball({4, 0}).moving({0, 2}));
  addField({.law = RadialField{.strength = -16}, .effect = FieldEffect::Acceleration});
  run(2 * kPi);
  EXPECT_THAT(moon.position(), isNear({-4, 0}, 0.1F));  // half a turn, to first order in dt
}

TEST_P(Fields, LetBodiesFallAsleepAndWakeThoseWhosePushChanges) {
  KEEL_NEEDS(Feature::Sleep);
  add(ground());
  const RigidBody body = add(ball({0, 0.5F}));
  const RigidBody aside = add(ball({4, 0.5F}));
  FieldDesc desc{.law = UniformField{{0, -5}}, .volume = FieldVolume{round(2)}};
  const ForceField field = addField(desc);
  runUntilAsleep(body);
  runUntilAsleep(aside);

  desc.volume->pose.position.x = 0.1F;
  field.update(desc);
  addField({.law = DragField{1}});
  run(1);
  EXPECT_TRUE(log.wakes.empty());

  const ForceField fan = addField({.law = UniformField{{0, 50}}, .volume = desc.volume});
  run(0.1F);
  EXPECT_GT(body.position().y, 0.6F);
  world->removeField(fan);
  runUntilAsleep(body);
  desc.law = UniformField{{0, -4}};
  field.update(desc);
  EXPECT_FALSE(body.sleeping());
  runUntilAsleep(body);
  world->removeField(field);
  EXPECT_FALSE(body.sleeping());
  EXPECT_TRUE(aside.sleeping());
}

TEST_P(Fields, ThatWakeSleepersPushThemAtOnceAndKeepThemAwake) {
  KEEL_NEEDS(Feature::Sleep);
  open(kWeightless);
  const RigidBody inside = add(ball().asleep());
  const RigidBody outside = add(ball({9, 0}).asleep());
  step();
  const ForceField field = addField(
      {.law = UniformField{{1e-4F, 0}}, .volume = FieldVolume{round(2)}, .wakesSleepers = true});
  step();
  EXPECT_FLOAT_EQ(inside.linearVelocity().x, 1e-4F * kDt);
  run(3);
  EXPECT_TRUE(log.sleeps.empty());
  EXPECT_EQ(log.wakes.size(), 1U);
  EXPECT_TRUE(outside.sleeping());
  world->removeField(field);
  runUntilAsleep(inside);
}

TEST_P(Fields, SpeakTheWorldsUnits) {
  const auto simulate = [this](float m, float kg, FieldEffect effect) {
    open({.gravity = kNoGravity, .units = {1 / m, 1 / kg}});
    const float per = effect == FieldEffect::Force ? kg : 1;
    world->registerFieldLaw("spring", [per](const FieldSample& at) { return at.position * -per; });
    const RigidBody body = add(ball(Vec3{1, 0.05F} * m, m / 2).with(&BodyDesc::mass, 2 * kg));
    for (const FieldLaw& law : std::initializer_list<FieldLaw>{
             UniformField{Vec3{1, 2} * m * per}, DragField{0.5F * per},
             WindField{{3 * m, 0}, 0.2F * per}, RadialField{{m, 0}, 0.01F * m * m * m * per},
             VortexField{.center = {0, m}, .strength = m * m * per, .minDistance = 2 * m},
             TurbulenceField{.amplitude = m * per}, CustomField{"spring"}}) {
      const FieldVolume volume{box(4 * m, 4 * m), {{m, m}}, 3.5F * m};
      addField({.law = law, .effect = effect, .volume = volume});
    }
    run(2);
    return body.position() / m;
  };
  for (const FieldEffect effect : {FieldEffect::Force, FieldEffect::Acceleration}) {
    const Vec3 inMeters = simulate(1, 1, effect);
    EXPECT_GT(length(inMeters - Vec3{1, 0}), 0.5F);
    EXPECT_THAT(simulate(50, 1000, effect), isNear(inMeters));
  }
}

}  // namespace
}  // namespace keel::conformance
