// What touching is like: friction, restitution, filters, one-way colliders and conveyors.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class SurfaceTest : public WorldTest {
 protected:
  MaterialId material(const MaterialDesc& desc) { return world->addMaterial(desc)->id(); }

  // The contact's friction, as the ratio of its two impulses on a ball that is still skidding.
  float frictionOn(RigidBody body) {
    body.setLinearVelocity({20, 0});
    body.setAngularVelocityZ(0);
    step(4);
    const Vec3 before = body.linearVelocity();
    step(12);
    const Vec3 change = body.linearVelocity() - before;
    return -change.x / (change.y + 12 * kDt * kG);
  }

  // The contact's restitution, from a square hit.
  float restitutionBetween(const Sketch& obstacle, const Sketch& thrown, float speed = 5) {
    const RigidBody a = add(obstacle);
    const RigidBody b = add(thrown.weightless().moving({speed, 0}));
    run(1);
    const float rebound = -b.linearVelocity().x / speed;
    world->removeBody(a);
    world->removeBody(b);
    return rebound;
  }

  // Whether a ball dropped on the ground stays on it.
  bool holds(const Sketch& floor, const Sketch& dropped) {
    open();
    add(floor);
    const RigidBody body = add(dropped.with(&BodyDesc::position, {0, 0.6F}));
    run(1);
    const bool held = body.position().y > 0;
    EXPECT_EQ(log.starts.size(), held ? 1U : 0U);
    return held;
  }

  static Sketch deck() {
    return fixed(box(3, 0.1F), {0, 1.9F}).with(&ColliderDesc::oneWay, Vec3{0, 1});
  }

  static Vec3 throwTo(float peak) { return {0, std::sqrt(2 * kG * (peak - 0.5F))}; }
};

// An iterative solver gets a coefficient right to about 1%. The rules differ by at least 0.08 here.
constexpr float kCoefficient = 0.02F;

struct Rule {
  std::optional<Combine> first, second;
  float friction, restitution;  // Of 0.2 and 0.8.
};

constexpr Rule kRules[] = {
    {{}, {}, 0.5F, 0.8F},
    {Combine::Average, {}, 0.5F, 0.5F},
    {{}, Combine::GeometricMean, 0.4F, 0.4F},
    {Combine::Minimum, {}, 0.2F, 0.2F},
    {{}, Combine::Multiply, 0.16F, 0.16F},
    {Combine::Maximum, {}, 0.8F, 0.8F},
    {Combine::Average, Combine::GeometricMean, 0.4F, 0.4F},
    {Combine::Minimum, Combine::GeometricMean, 0.2F, 0.2F},
    {Combine::Minimum, Combine::Multiply, 0.16F, 0.16F},
    {Combine::Maximum, Combine::Multiply, 0.8F, 0.8F},
};

KEEL_SUITE_ON(Materials, SurfaceTest);

TEST_P(Materials, FrictionsCombineByTheStrongerRule) {
  for (const Rule& rule : kRules) {
    open();
    add(ground().with(&ColliderDesc::material,
                      material({.friction = 0.2F, .frictionCombine = rule.first})));
    const RigidBody body = add(ball({0, 0.5F}).with(
        &ColliderDesc::material, material({.friction = 0.8F, .frictionCombine = rule.second})));
    EXPECT_NEAR(frictionOn(body), rule.friction, kCoefficient) << "rule " << &rule - kRules;
  }
}

TEST_P(Materials, RestitutionsCombineByTheStrongerRule) {
  for (const Rule& rule : kRules) {
    const MaterialId dull = material({.restitution = 0.2F, .restitutionCombine = rule.first});
    const MaterialId lively = material({.restitution = 0.8F, .restitutionCombine = rule.second});
    EXPECT_NEAR(restitutionBetween(wall(1).with(&ColliderDesc::material, dull),
                                   ball().with(&ColliderDesc::material, lively)),
                rule.restitution, kCoefficient)
        << "rule " << &rule - kRules;
  }
}

TEST_P(Materials, ACollidersOwnValueBeatsItsMaterialsWhichBeatsTheDefault) {
  const Sketch rubber = ball().with(&ColliderDesc::material, material({.restitution = 0.8F}));
  EXPECT_NEAR(restitutionBetween(wall(1), ball()), 0, kCoefficient);
  EXPECT_NEAR(restitutionBetween(wall(1), rubber), 0.8F, kCoefficient);
  EXPECT_NEAR(restitutionBetween(wall(1), rubber.with(&ColliderDesc::restitution, 0.3F)), 0.3F,
              kCoefficient);
}

TEST_P(Materials, EachColliderOfABodyHasItsOwnSurface) {
  const Sketch walls = wall(1).plus({.shape = box(1, 1), .offset = {{-4, 0}}, .restitution = 0.9F});
  EXPECT_NEAR(restitutionBetween(walls, ball()), 0, kCoefficient);
  add(walls);
  const RigidBody body = add(ball().weightless().moving({-5, 0}));
  runUntilStart();
  step(2);
  EXPECT_NEAR(body.linearVelocity().x / 5, 0.9F, kCoefficient);
}

TEST_P(Materials, ACrateSlidesAsFarAsItsFrictionAllows) {
  KEEL_NEEDS(Need::Crates);
  add(ground().with(&ColliderDesc::friction, 0.2F));
  const RigidBody body = add(crate({0, 0.5F}).with(&ColliderDesc::friction, 0.8F).moving({5, 0}));
  run(2);
  EXPECT_NEAR(body.position().x, 2.55F, 0.06F * 2.55F);
}

TEST_P(Materials, ABallRisesByTheSquareOfItsRestitution) {
  add(ground());
  const RigidBody body = add(ball({0, 5.5F}).with(&ColliderDesc::restitution, 0.5F));
  runUntilStart();
  step(2);
  while (body.linearVelocity().y > 0) step();
  EXPECT_NEAR(body.position().y - 0.5F, 1.25F, 0.12F * 1.25F);
}

TEST_P(Materials, OnlyImpactsAboveTheBounceThresholdBounce) {
  KEEL_NEEDS(Tuning::BounceThreshold);
  const Sketch lively = ball().frictionless().with(&ColliderDesc::restitution, 1.0F);
  EXPECT_NEAR(restitutionBetween(wall(0.7F), lively, 0.5F), 0, kCoefficient);
  open({.bounceThreshold = 0.1F});
  EXPECT_NEAR(restitutionBetween(wall(0.7F), lively, 0.5F), 1, kCoefficient);
}

TEST_P(Materials, EditsReachContactsThatAlreadyExist) {
  KEEL_NEEDS(Need::LiveProperties);
  const Material shared = *world->addMaterial({.friction = 0.1F});
  add(ground().with(&ColliderDesc::material, shared));
  const RigidBody body = add(ball({0, 0.5F}).with(&ColliderDesc::material, shared));
  EXPECT_NEAR(frictionOn(body), 0.1F, kCoefficient);
  shared.update({.friction = 0.7F});
  EXPECT_NEAR(frictionOn(body), 0.7F, kCoefficient);
  colliderOf(body).setFriction(0.1F);
  EXPECT_NEAR(frictionOn(body), 0.4F, kCoefficient);
  colliderOf(body).setFriction(std::nullopt);
  EXPECT_NEAR(frictionOn(body), 0.7F, kCoefficient);
  EXPECT_EQ(log.starts.size(), 1U);
}

KEEL_SUITE_ON(Filters, SurfaceTest);

TEST_P(Filters, EachOnesGroupsMustOverlapTheOthersMaskOnAll64Bits) {
  for (const int bit : {0, 15, 16, 31, 32, 63}) {
    SCOPED_TRACE(bit);
    const std::uint64_t group = std::uint64_t{1} << bit;
    const Sketch floor = ground().with(&ColliderDesc::filter, {group, group});
    EXPECT_TRUE(holds(floor, ball().with(&ColliderDesc::filter, {group, group})));
    EXPECT_FALSE(holds(floor, ball().with(&ColliderDesc::filter, {group, ~group})));
    EXPECT_FALSE(holds(floor, ball().with(&ColliderDesc::filter, {~group, group})));
  }
}

TEST_P(Filters, EachColliderOfABodyHasItsOwnFilter) {
  add(ground());
  const RigidBody body = add(ball({0, 2}).plus({.shape = round(1), .filter = {.mask = 0}}));
  run(2);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
}

TEST_P(Filters, ANewFilterActsInTheNextStepBothWays) {
  add(ground());
  const RigidBody body = add(ball({0, 0.49F}).sleepless());
  step(10);
  colliderOf(body).setFilter({.mask = 0});
  step();
  EXPECT_EQ(log.ends.size(), 1U);
  EXPECT_NEAR(body.linearVelocity().y, -kG * kDt, 0.01F);
  step(2);
  colliderOf(body).setFilter({});
  step();
  EXPECT_EQ(log.starts.size(), 2U);
  run(1);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
}

TEST_P(Filters, IgnoredBodiesPassThroughEachOtherUntilTheyStop) {
  const RigidBody floor = add(ground());
  const RigidBody ghost = add(ball({0, 0.5F}).sleepless());
  const RigidBody other = add(ball({3, 0.5F}));
  step(10);
  floor.ignore(ghost);
  step(5);
  EXPECT_EQ(log.ends.size(), 1U);
  EXPECT_NEAR(ghost.linearVelocity().y, -5 * kG * kDt, 0.01F);
  ghost.ignore(floor, false);
  run(1);
  EXPECT_NEAR(ghost.position().y, 0.5F, slop());
  EXPECT_NEAR(other.position().y, 0.5F, slop());
}

TEST_P(Filters, ADisabledBodyNeitherMovesNorCollidesAndResumesAsItWas) {
  const RigidBody obstacle = add(wall(1).with(&BodyDesc::enabled, false));
  const RigidBody body = add(ball().weightless().moving({6, 0}).spinning(1));
  step(5);
  body.applyImpulse({0, 50});
  body.setEnabled(false);
  body.applyImpulse({0, 50});
  const Pose paused = body.pose();
  step(10);
  EXPECT_FALSE(body.enabled());
  EXPECT_EQ(body.pose(), paused);
  body.setEnabled(true);
  step(55);
  EXPECT_THAT(body.position(), isNear({6, 0}));
  EXPECT_NEAR(body.angularVelocityZ(), 1, kRounding);
  EXPECT_TRUE(log.pairsUnchanged());

  obstacle.teleport({9, 0});
  obstacle.setEnabled(true);
  run(1);
  EXPECT_NEAR(body.position().x, 7.5F, slop());
}

KEEL_SUITE_ON(OneWay, SurfaceTest);

TEST_P(OneWay, ADeckHoldsOnlyABodyThatGotWhollyAboveIt) {
  KEEL_NEEDS(Feature::ContactEditing, Need::Crates);
  add(ground());
  const RigidBody platform = add(deck());
  const RigidBody body = add(crate({0, 0.5F}).moving(throwTo(2.1F)));
  run(3);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
  for (const CollisionStart& start : log.starts) EXPECT_NE(start.a.body, platform.id());
  body.setLinearVelocity(throwTo(3.5F));
  run(3);
  EXPECT_NEAR(body.position().y, 2.5F, slop());
  EXPECT_EQ(log.starts.back().a.body, platform.id());
}

TEST_P(OneWay, ADeckHoldsAFastFallAndKeepsHolding) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(deck());
  const RigidBody body = add(ball({0, 4}).moving({0, -15}).sleepless());
  run(3);
  EXPECT_NEAR(body.position().y, 2.5F, slop());
}

TEST_P(OneWay, ABodyPassesFromTheSide) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(deck());
  const RigidBody body = add(ball({-5, 2.1F}).weightless().moving({10, 0}));
  run(1);
  EXPECT_THAT(body.position(), isNear({5, 2.1F}));
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(OneWay, TheSolidSideTurnsWithTheColliderAndTheBody) {
  KEEL_NEEDS(Feature::ContactEditing);
  const Quat half = Quat::fromAngle(kPi);
  const Sketch floor = ground().with(&ColliderDesc::oneWay, Vec3{0, 1});
  const Sketch flipped = floor.with(&BodyDesc::rotation, half);
  EXPECT_TRUE(holds(floor, ball()));
  EXPECT_FALSE(holds(flipped, ball()));
  EXPECT_TRUE(holds(flipped.with(&ColliderDesc::offset, {{}, half}), ball()));
}

TEST_P(OneWay, ARisingDeckPicksUpABodyAndCarriesIt) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(deck().as(BodyType::KinematicVelocity).moving({0, 3}));
  const RigidBody body = add(ball({0, 4}));
  run(2);
  EXPECT_NEAR(body.position().y, 8.5F, slop());
  EXPECT_EQ(log.starts.size(), 1U);
}

TEST_P(OneWay, ASleeperStaysHeldWhenWokenAndFallsWhenTheSideIsTurned) {
  KEEL_NEEDS(Feature::ContactEditing, Feature::Sleep);
  const Collider platform = colliderOf(add(deck()));
  const RigidBody body = add(ball({0, 3}));
  runUntilAsleep(body);
  body.wake();
  runUntilAsleep(body);
  EXPECT_NEAR(body.position().y, 2.5F, slop());
  EXPECT_TRUE(log.ends.empty());
  ColliderDesc desc = platform.desc();
  desc.oneWay = Vec3{0, -1};
  platform.update(desc);
  run(1);
  EXPECT_LT(body.position().y, 0);
}

TEST_P(OneWay, AnOutlineWithNoThicknessIsADeckToo) {
  KEEL_NEEDS(Feature::ContactEditing, ShapeType::Polyline);
  add(fixed(Polyline{{{-3, 2}, {0, 2}, {3, 2}}}).with(&ColliderDesc::oneWay, Vec3{0, 5}));
  const RigidBody body = add(crate({0, 0.5F}).moving(throwTo(3.5F)));
  run(3);
  EXPECT_THAT(body.position(), isNear({0, 2.5F}, slop()));
}

TEST_P(OneWay, DecksAndBeltsWorkInOtherUnits) {
  KEEL_NEEDS(Feature::ContactEditing, Feature::SurfaceVelocity, Need::Crates);
  open({.units = {.metersPerLength = 0.01F}});
  add(fixed(box(1000, 10), {0, 190})
          .with(&ColliderDesc::oneWay, Vec3{0, 1})
          .with(&ColliderDesc::surfaceVelocity, {200, 0}));
  const RigidBody body = add(dynamic(box(50, 50), {0, 50}).moving(throwTo(3.5F) * 100));
  run(3);
  EXPECT_NEAR(body.position().y, 250, 100 * slop());
  EXPECT_THAT(body.linearVelocity(), isNear({200, 0}, 1));
}

KEEL_SUITE_ON(Conveyors, SurfaceTest);

TEST_P(Conveyors, ABeltCarriesACrateWhicheverWasAddedFirst) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Need::Crates);
  const RigidBody earlier = add(crate({-3, 0.5F}));
  const RigidBody belt = add(ground().with(&ColliderDesc::surfaceVelocity, {2, 0}));
  const RigidBody later = add(crate({3, 0.5F}));
  run(2);
  EXPECT_THAT(earlier.linearVelocity(), isNear({2, 0}, 0.01F));
  EXPECT_THAT(later.linearVelocity(), isNear({2, 0}, 0.01F));
  EXPECT_EQ(belt.position(), (Vec3{0, -0.5F}));
}

TEST_P(Conveyors, ABeltRunsInItsCollidersFrame) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Need::Crates);
  add(ground()
          .with(&ColliderDesc::surfaceVelocity, {2, 0})
          .with(&ColliderDesc::offset, {{}, Quat::fromAngle(kPi)}));
  const RigidBody body = add(crate({0, 0.5F}));
  run(2);
  EXPECT_THAT(body.linearVelocity(), isNear({-2, 0}, 0.01F));
}

TEST_P(Conveyors, StartingABeltWakesAndCarriesWhatSleepsOnIt) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Feature::Sleep, Need::Crates);
  const RigidBody belt = add(ground());
  const RigidBody body = add(crate({0, 0.5F}));
  runUntilAsleep(body);
  colliderOf(belt).setSurfaceVelocity({-1, 0});
  run(2);
  EXPECT_THAT(body.linearVelocity(), isNear({-1, 0}, 0.01F));
}

TEST_P(Conveyors, ABeltOnADynamicBodyDrivesItLikeATrack) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Need::Crates);
  add(ground());
  const RigidBody tank = add(crate({0, 0.5F}).with(&ColliderDesc::surfaceVelocity, {-2, 0}));
  run(2);
  EXPECT_THAT(tank.linearVelocity(), isNear({2, 0}, 0.01F));
}

TEST_P(Conveyors, ABeltPullsOnlyAsHardAsFrictionAndStopsWhatItCarries) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Need::Crates);
  const Collider belt = colliderOf(add(ground().with(&ColliderDesc::surfaceVelocity, {9, 0})));
  const RigidBody body = add(crate({0, 0.5F}));
  run(1);
  EXPECT_NEAR(body.linearVelocity().x, 0.5F * kG, 0.1F);
  belt.setSurfaceVelocity({});
  run(1.5F);
  EXPECT_THAT(body.linearVelocity(), isNear({}, 0.01F));
}

TEST_P(Conveyors, ABeltTooSlowToKeepABodyAwakeStillCarriesIt) {
  KEEL_NEEDS(Feature::SurfaceVelocity, Need::Crates);
  add(ground().with(&ColliderDesc::surfaceVelocity, {0.005F, 0}));
  const RigidBody body = add(crate({0, 0.5F}));
  run(10);
  EXPECT_NEAR(body.position().x, 0.05F, 0.005F);
}

}  // namespace
}  // namespace keel::conformance
