// Sensors: what they see, and when they say so.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class TriggerTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Need::Sensors);
  }

  static Sketch bullet() {
    return ball({}, 0.05F).weightless().moving({90, 0}).with(&BodyDesc::ccd, CcdMode::Swept);
  }
};

KEEL_SUITE_ON(Triggers, TriggerTest);

TEST_P(Triggers, ASensorReportsAPassingBodyAndDoesNotSlowIt) {
  const RigidBody sensor =
      add(zone({3.05F, 0}, 1).with(&BodyDesc::userData, 1).with(&ColliderDesc::userData, 2));
  const RigidBody body = add(ball().weightless().moving({6, 0}).with(&BodyDesc::userData, 3));
  const Party watcher{sensor, colliderOf(sensor), 1, 2};
  const Party visitor{body, colliderOf(body), 3, 0};
  step(15);
  EXPECT_TRUE(log.pairsUnchanged());
  step();
  EXPECT_EQ(log.enters, (std::vector<TriggerEnter>{{watcher, visitor}}));
  step(29);
  EXPECT_TRUE(log.exits.empty());
  step();
  EXPECT_EQ(log.exits, (std::vector<TriggerExit>{{watcher, visitor, false}}));
  EXPECT_EQ(body.linearVelocity(), (Vec3{6, 0}));
  EXPECT_TRUE(log.starts.empty());
}

TEST_P(Triggers, ASensorEndsAtItsOutlineWithNoSkin) {
  // On a diagonal, where the two bounding boxes overlap either way.
  const Vec3 outward = normalized(Vec3{1, 1});
  add(zone({}, 1));
  const RigidBody body = add(ball(outward * 1.505F).weightless());
  step();
  EXPECT_TRUE(log.enters.empty());
  body.teleport(outward * 1.495F);
  step();
  EXPECT_EQ(log.enters.size(), 1U);
}

TEST_P(Triggers, ASensorSeesEveryOtherBodyUnlessBothAreStatic) {
  constexpr BodyType kTypes[] = {BodyType::Static, BodyType::Dynamic, BodyType::KinematicPosition,
                                 BodyType::KinematicVelocity};
  for (const BodyType watcher : kTypes) {
    for (const BodyType other : kTypes) {
      open(kWeightless);
      add(zone({}, 2).as(watcher).with(&BodyDesc::mass, 1.0F));
      add(ball({1, 0}).as(other).asleep());
      step();
      EXPECT_EQ(log.enters.size(), watcher == BodyType::Static && other == watcher ? 0U : 1U)
          << static_cast<int>(watcher) << " watching " << static_cast<int>(other);
    }
  }
}

TEST_P(Triggers, ASensorDoesNotSeeItsOwnBodyAndAddsNoMass) {
  const RigidBody body = add(ball().derivingMass().plus({.shape = round(3), .sensor = true}));
  step();
  EXPECT_TRUE(log.pairsUnchanged());
  EXPECT_NEAR(body.mass(), planar() ? kPi / 4 : kPi / 6, 1e-6F);
}

TEST_P(Triggers, ASensorSeesHollowGroundAsOneCollider) {
  KEEL_NEEDS(planar() ? ShapeType::Polyline : ShapeType::HeightField);
  add(fixed(planar() ? Shape(Polyline{{{-2, 0}, {0, 0}, {2, 0}}})
                     : Shape(HeightField{3, 3, std::vector<float>(9), {4, 1, 4}})));
  add(zone({0, 2}, 1).as(BodyType::KinematicVelocity).moving({0, -4}));
  run(1);
  EXPECT_EQ(log.enters.size(), 1U);
  EXPECT_EQ(log.exits.size(), 1U);
}

TEST_P(Triggers, SleepingAndWakingInsideASensorEndNothing) {
  KEEL_NEEDS(Feature::Sleep, Need::Crates);
  add(ground());
  add(fixed(box(3, 3)).with(&ColliderDesc::sensor, true));
  const RigidBody body = add(crate({0, 0.5F}).plus({.shape = round(1), .sensor = true}));
  run(10);
  ASSERT_TRUE(body.sleeping());
  body.wake();
  run(1);
  // The big sensor sees the crate and its sensor, which sees the big sensor and the floor.
  EXPECT_EQ(log.enters.size(), 4U);
  EXPECT_TRUE(log.exits.empty());
  EXPECT_TRUE(log.ends.empty());
}

TEST_P(Triggers, AGrowingSensorEntersOnce) {
  add(ground());
  const Collider sensor = colliderOf(add(zone({0, 0.5F}, 2)));
  add(ball({0, 0.5F}));
  for (int done = 1; done <= 60; ++done) {
    sensor.setShape(round(2 + static_cast<float>(done) / 30));
    step();
  }
  EXPECT_EQ(log.enters.size(), 1U);
  EXPECT_TRUE(log.exits.empty());
}

TEST_P(Triggers, EditsEnterAndExitInTheNextStepThoughNothingMoves) {
  const RigidBody watcher = add(zone({}, 2));
  const RigidBody body = add(ball({1.5F, 0}).weightless().asleep());
  const Collider sensor = colliderOf(watcher);
  const std::function<void(bool inside)> edits[] = {
      [&](bool inside) { sensor.setShape(round(inside ? 2 : 0.5F)); },
      [&](bool inside) { sensor.setFilter({.mask = inside ? kAllGroups : 0}); },
      [&](bool inside) { colliderOf(body).setFilter({.groups = inside ? 1U : 0U}); },
      [&](bool inside) {
        watcher.teleport({inside ? 0.0F : 9.0F, 0});
      },
      [&](bool inside) {
        body.teleport({inside ? 1.5F : 9.0F, 0}, {}, Wake::No);
      },
      [&](bool inside) { watcher.setEnabled(inside); },
      [&](bool inside) { body.setEnabled(inside); },
      [&](bool inside) { body.ignore(watcher, !inside); },
      [&](bool inside) { body.setControlMode(inside ? BodyType::Dynamic : BodyType::Static); },
  };
  step();
  for (const auto& edit : edits) {
    for (const bool inside : {false, true}) {
      edit(inside);
      step();
      EXPECT_EQ(log.openTriggers(), inside ? 1U : 0U) << "edit " << &edit - edits;
    }
  }
  for (const TriggerExit& exit : log.exits) EXPECT_FALSE(exit.removed);
}

TEST_P(Triggers, RemovingEitherPartyExitsWithRemovedSet) {
  for (const bool removeSensor : {true, false}) {
    open(kWeightless);
    const RigidBody sensor = add(zone({}, 2));
    const RigidBody body = add(ball());
    step();
    world->removeBody(removeSensor ? sensor : body);
    step();
    ASSERT_EQ(log.enters.size(), 1U);
    EXPECT_EQ(log.exits,
              (std::vector<TriggerExit>{{log.enters[0].sensor, log.enters[0].other, true}}));
  }
}

TEST_P(Triggers, TheSensorFlagTurnsAContactIntoATriggerAndBack) {
  const Collider mound = colliderOf(add(fixed(round(5), {0, -5})));
  add(ball({0, 0.49F}));
  step(5);
  mound.setSensor(true);
  step(3);
  EXPECT_EQ(log.openContacts(), 0U);
  EXPECT_EQ(log.openTriggers(), 1U);
  mound.setSensor(false);
  step();
  EXPECT_EQ(log.openContacts(), 1U);
  EXPECT_EQ(log.openTriggers(), 0U);
}

TEST_P(Triggers, ASensorSeesASweptBodyThatCrossesItWithinAStep) {
  KEEL_NEEDS(CcdMode::Swept, QueryType::ShapeCast, Need::Crates);
  add(wall(2.2F, 0.05F).with(&ColliderDesc::sensor, true));
  const RigidBody body = add(bullet());
  step();
  EXPECT_TRUE(log.pairsUnchanged());
  step();
  EXPECT_EQ(log.enters.size(), 1U);
  EXPECT_EQ(log.exits.size(), 0U);
  step();
  EXPECT_EQ(log.exits.size(), 1U);
  EXPECT_THAT(body.linearVelocity(), isNear({90, 0}));
}

TEST_P(Triggers, ASensorSeesASweptKinematicBodyToo) {
  KEEL_NEEDS(CcdMode::Swept, QueryType::ShapeCast, Need::Crates);
  add(wall(2.2F, 0.05F).with(&ColliderDesc::sensor, true));
  add(bullet().as(BodyType::KinematicVelocity));
  const RigidBody blade = add(bullet().moving({}).as(BodyType::KinematicPosition));
  blade.setKinematicTarget({{4, 0}});
  step(3);
  EXPECT_EQ(log.enters.size(), 2U);
  EXPECT_EQ(log.exits.size(), 2U);
}

TEST_P(Triggers, ASensorSeesOnlyThePathThatASweptBodyReallyTook) {
  KEEL_NEEDS(CcdMode::Swept, QueryType::ShapeCast);
  add(wall(1, 0.02F));
  const RigidBody before = add(zone({0.8F, 0}, 0.05F));
  add(zone({1.3F, 0}, 0.05F));
  add(bullet().with(&ColliderDesc::restitution, 1.0F));
  step();
  ASSERT_EQ(log.enters.size(), 1U);
  EXPECT_EQ(log.enters[0].sensor.body, before.id());
}

TEST_P(Triggers, ATeleportDoesNotSweep) {
  KEEL_NEEDS(CcdMode::Swept);
  add(zone({10, 0}, 1));
  const RigidBody body = add(bullet());
  step();
  body.teleport({20, 0});
  step(2);
  EXPECT_TRUE(log.pairsUnchanged());
}

}  // namespace
}  // namespace keel::conformance
