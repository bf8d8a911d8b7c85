// A joint through its life: contacts between its bodies, sleep, edits to it and to its bodies, and
// removal.
#include <cmath>

#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(JointEdits, JointTest);

TEST_P(JointEdits, JointedBodiesCollideOnlyIfAsked) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody floor = add(ground());
  const RigidBody ghost = add(ball({0, 1}));
  const RigidBody solid = add(ball({5, 1}));
  const RigidBody tethered = add(ball({10, 1}));
  join({.bodyA = floor, .bodyB = ghost, .kind = RopeJoint{50}});
  join({.bodyA = floor, .bodyB = solid, .kind = RopeJoint{50}, .collide = true});
  join({.bodyA = tethered, .kind = RopeJoint{50}});
  run(1);
  EXPECT_LT(ghost.position().y, -3);
  EXPECT_NEAR(solid.position().y, 0.5F, slop());
  EXPECT_NEAR(tethered.position().y, 0.5F, slop());
  EXPECT_EQ(log.starts.size(), 2U);
}

TEST_P(JointEdits, JoiningEndsAContactAndRemovingTheLastJointBringsItBack) {
  KEEL_NEEDS(JointType::Fixed);
  const RigidBody floor = add(ground());
  const RigidBody load = add(ball({0, 0.5F}));
  run(2);
  const Joint first = join({.bodyA = floor, .bodyB = load});
  const Joint second = join({.bodyA = load, .bodyB = floor});
  step();
  ASSERT_EQ(log.ends.size(), 1U);
  EXPECT_FALSE(log.ends[0].removed);

  world->removeJoint(first);
  run(2);
  EXPECT_EQ(log.openContacts(), 0U);
  world->removeJoint(second);
  run(1);
  EXPECT_EQ(log.openContacts(), 1U);
  EXPECT_NEAR(load.position().y, 0.5F, slop());
}

TEST_P(JointEdits, CollideCanBeSwitched) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody floor = add(ground());
  const RigidBody load = add(ball({0, 0.5F}));
  const Joint rope = join({.bodyA = floor, .bodyB = load, .kind = RopeJoint{50}});
  JointDesc desc = rope.desc();
  desc.collide = true;
  rope.update(desc);
  run(2);
  EXPECT_NEAR(load.position().y, 0.5F, slop());
  desc.collide = false;
  rope.update(desc);
  run(1);
  EXPECT_LT(load.position().y, -3);
}

TEST_P(JointEdits, ASensorStillSeesTheOtherBody) {
  KEEL_NEEDS(JointType::Fixed, Need::Sensors);
  join({.bodyA = add(zone({}, 2)), .bodyB = add(ball())});
  step();
  EXPECT_EQ(log.enters.size(), 1U);
}

TEST_P(JointEdits, JointedBodiesSleepAndWakeTogether) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    const RigidBody upper = add(ball({0, 2}));
    const RigidBody lower = add(ball());
    join(hanging(upper, kind));
    join(hanging(lower, kind, upper));
    runUntilAsleep(lower);
    EXPECT_TRUE(upper.sleeping());
    lower.applyImpulse({0, -0.1F});
    step();
    EXPECT_FALSE(upper.sleeping());
    EXPECT_EQ(log.wakes.size(), 2U);
  });
}

TEST_P(JointEdits, AddingAndRemovingWakeTheBody) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball().asleep());
    const Joint joint = join(hanging(load, kind));
    step();
    EXPECT_FALSE(load.sleeping());
    runUntilAsleep(load);
    EXPECT_TRUE(world->removeJoint(joint));
    run(1);
    EXPECT_LT(load.position().y, -4);
    EXPECT_FALSE(joint.broken());
    EXPECT_TRUE(log.breaks.empty());
  });
}

TEST_P(JointEdits, ANewLimitOrMotorWakesTheBody) {
  KEEL_NEEDS(Feature::Sleep, JointType::Slider);
  const RigidBody lift = add(ball());
  const Joint rail = join({.bodyA = lift, .kind = SliderJoint{{0, 1}, Limits{0, 5}}});
  runUntilAsleep(lift);
  rail.setLimits(Limits{-1, 5});
  run(1);
  EXPECT_NEAR(lift.position().y, -1, kPlay);
  runUntilAsleep(lift);
  rail.setMotor(Motor{.targetPosition = 2.0F});
  runUntilAsleep(lift);
  EXPECT_NEAR(lift.position().y, 2, kPlay);
  rail.setMotor(std::nullopt);
  run(2);
  EXPECT_NEAR(lift.position().y, -1, kPlay);
}

TEST_P(JointEdits, WritingBackADescriptionOrRenamingWakesNothing) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball());
    const Joint joint = join(hanging(load, kind));
    runUntilAsleep(load);
    JointDesc desc = joint.desc();
    joint.update(desc);
    desc.name = "hook";
    desc.userData = 3;
    joint.update(desc);
    step();
    EXPECT_TRUE(load.sleeping());
    EXPECT_EQ(joint.desc(), desc);
  });
}

TEST_P(JointEdits, ASleeperFollowsItsSupportHoweverThatMoves) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    for (const BodyType type :
         {BodyType::Static, BodyType::KinematicPosition, BodyType::KinematicVelocity}) {
      SCOPED_TRACE(toString(type));
      open();
      const RigidBody support = add(ball({0, 3}).as(type));
      const RigidBody load = add(ball());
      join(hanging(load, kind, support));
      runUntilAsleep(load);
      if (type == BodyType::Static) support.teleport({0, 3.2F});
      if (type == BodyType::KinematicVelocity) support.setLinearVelocity({0, 0.1F});
      for (int done = 1; done <= 120; ++done) {
        if (type == BodyType::KinematicPosition) {
          support.setKinematicTarget({{0, 3 + 0.1F * kDt * static_cast<float>(done)}});
        }
        step();
      }
      EXPECT_NEAR(load.position().y, 0.2F, kPlay);
    }
  });
}

TEST_P(JointEdits, ALoadDoesNotSleepOnASupportThatCreeps) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody crane = add(ball({0, 3}).as(BodyType::KinematicVelocity).moving({0, 0.005F}));
    const RigidBody load = add(ball());
    join(hanging(load, kind, crane));
    run(12);
    EXPECT_NEAR(load.position().y, 0.06F, kPlay);
  });
}

TEST_P(JointEdits, ARopeCanBeWoundInAndPaidOut) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody load = add(ball({0, -3}));
  const Joint rope = join(hanging(load, RopeJoint{3}, {}, 3));
  JointDesc desc = rope.desc();
  for (int done = 1; done <= 120; ++done) {
    desc.kind = RopeJoint{3 - static_cast<float>(done) * kDt};
    rope.update(desc);
    step();
  }
  run(2);
  EXPECT_NEAR(load.position().y, -1, kPlay);
  desc.kind = RopeJoint{4};
  rope.update(desc);
  run(2);
  EXPECT_NEAR(load.position().y, -4, kPlay);
}

TEST_P(JointEdits, AnUpdateCanChangeTheKindAndTheBodies) {
  KEEL_NEEDS(JointType::Fixed, JointType::Spring);
  const RigidBody first = add(ball());
  const RigidBody second = add(ball({5, 0}));
  const Joint joint = join({.bodyA = first});
  step();
  joint.update(hanging(second, SpringJoint{.restLength = 1, .stiffness = kG * 2, .damping = 8}));
  run(3);
  EXPECT_LT(first.position().y, -10);
  EXPECT_TRUE(first.joints().empty());
  EXPECT_THAT(second.position(), isNear({5, -0.5F}, 2 * kPlay));
  EXPECT_THAT(second.joints(), testing::ElementsAre(joint.id()));
}

TEST_P(JointEdits, AJointRestsWhileABodyIsDisabled) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody support = add(fixed(round(0.1F), {0, 3}));
    const RigidBody load = add(ball());
    const Joint joint = join(hanging(load, kind, support));
    run(1);
    support.setEnabled(false);
    run(0.5F);
    EXPECT_LT(load.position().y, -1);
    EXPECT_TRUE(joint.valid());

    load.setEnabled(false);
    load.teleport({});
    load.setLinearVelocity({});
    support.setEnabled(true);
    step();
    load.setEnabled(true);
    run(1);
    EXPECT_THAT(load.position(), isNear({}, kPlay));
  });
}

TEST_P(JointEdits, AJointOutlastsChangesOfType) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody support = add(ball({0, 3}).as(BodyType::Static));
    const RigidBody load = add(ball().as(BodyType::Static));
    join(hanging(load, kind, support));
    for (const BodyType type : {BodyType::Dynamic, BodyType::KinematicPosition, BodyType::Dynamic,
                                BodyType::Static, BodyType::Dynamic}) {
      load.setControlMode(type);
      run(0.5F);
      EXPECT_THAT(load.position(), isNear({}, kPlay));
    }
    support.setControlMode(BodyType::KinematicVelocity);
    support.setLinearVelocity({0, 1});
    run(1);
    EXPECT_THAT(load.position(), isNear({0, 1}, 2 * kPlay));
  });
}

TEST_P(JointEdits, AnAnchorStaysPutWhenTheMassOrItsCentreChanges) {
  KEEL_NEEDS(Need::LiveProperties);
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball().derivingMass());
    join(hanging(load, kind));
    const auto expectHeld = [&](const char* after) {
      run(0.5F);
      EXPECT_THAT(load.position(), isNear({}, kPlay)) << after;
    };
    load.setMass(3.0F);
    expectHeld("setMass");
    const Collider ballast = *world->addCollider(load, {.shape = round(0.5F), .offset = {{0, -2}}});
    expectHeld("addCollider");
    colliderOf(load).setDensity(5.0F);
    expectHeld("setDensity");
    world->removeCollider(ballast);
    expectHeld("removeCollider");
    BodyDesc desc = load.desc();
    desc.centerOfMass = Vec3{0, -0.7F};
    load.update(desc);
    expectHeld("centerOfMass");
  });
}

TEST_P(JointEdits, AnAnchorStaysPutWhenAStaticSupportIsReshaped) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody support = add(fixed(round(0.1F), {0, 3}));
    const RigidBody load = add(ball());
    join(hanging(load, kind, support));
    step(5);
    world->addCollider(support, {.shape = round(1), .offset = {{4, 4}}});
    run(1);
    EXPECT_THAT(load.position(), isNear({}, kPlay));
  });
}

TEST_P(JointEdits, TeleportingBothBodiesMovesTheJoint) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody support = add(fixed(round(0.1F), {0, 3}));
    const RigidBody load = add(ball());
    join(hanging(load, kind, support));
    step(10);
    support.teleport({20, 13});
    load.teleport({20, 10});
    step(10);
    EXPECT_THAT(load.position(), isNear({20, 10}, kPlay));
  });
}

TEST_P(JointEdits, ATeleportKeepsAHingesTurnsAndItsLimits) {
  KEEL_NEEDS(JointType::Hinge);
  const RigidBody wheel = add(rotor());
  const Joint hinge =
      join({.bodyA = wheel, .kind = HingeJoint{.motor = Motor{.targetVelocity = 5}}});
  run(2);
  hinge.setMotor(Motor{});
  for (const float angle : {13.0F, 10.0F, 13.0F, 16.0F}) {
    wheel.teleport({}, Quat::fromAngle(angle));
    EXPECT_NEAR(hinge.position(), angle, kRounding);
    step();
  }
  hinge.setLimits(Limits{15, 17});
  wheel.teleport({}, Quat::fromAngle(15.5F));
  hinge.setMotor(Motor{.targetVelocity = 2, .maxEffort = 50});
  run(2);
  EXPECT_NEAR(hinge.position(), 17, kAngularPlay);
}

TEST_P(JointEdits, ALimitedHingeCanBeCarriedRoundByTeleports) {
  KEEL_NEEDS(JointType::Hinge);
  open(kWeightless);
  const RigidBody frame = add(fixed(round(0.1F)));
  const RigidBody door = add(rotor().with(&BodyDesc::rotation, Quat::fromAngle(1)));
  const Joint hinge =
      join({.bodyA = frame, .bodyB = door, .kind = HingeJoint{.limits = Limits{-0.5F, 0.5F}}});
  for (const float angle : {2.5F, 5.0F, 0.0F, -3.0F, 3.0F}) {
    frame.teleport({}, Quat::fromAngle(angle));
    door.teleport({}, Quat::fromAngle(angle + 1.2F));
    step(5);
    EXPECT_NEAR(hinge.position(), 0.2F, kRounding) << angle;
  }
}

TEST_P(JointEdits, AJointGoesWithARemovedBody) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody upper = add(ball({0, 2}));
    const RigidBody lower = add(ball());
    join(hanging(upper, kind));
    const Joint joint = join(hanging(lower, kind, upper));
    run(2);
    world->removeBody(upper);
    step();
    EXPECT_FALSE(joint.valid());
    EXPECT_FALSE(joint.broken());
    EXPECT_EQ(world->jointCount(), 0U);
    EXPECT_FALSE(world->removeJoint(joint));
    EXPECT_TRUE(lower.joints().empty());
    run(1);
    EXPECT_LT(lower.position().y, -4);
    EXPECT_TRUE(log.breaks.empty());
  });
}

TEST_P(JointEdits, BothBodiesCanGoInOneBatch) {
  forEachKind([this](const JointKind& kind) {
    const std::vector<BodyId> pair{add(ball({0, 2})), add(ball())};
    join(hanging(world->body(pair[1]), kind, pair[0]));
    const RigidBody other = add(ball({5, 0}));
    const Joint kept = join(hanging(other, kind));
    step();
    EXPECT_EQ(world->removeBodies(pair), 2U);
    run(1);
    EXPECT_EQ(world->joints(), std::vector<JointId>{kept});
    EXPECT_THAT(other.position(), isNear({5, 0}, kPlay));
  });
}

TEST_P(JointEdits, AJointHoldsWhileTheWorldGrows) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball().sleepless());
    join(hanging(load, kind));
    step(5);
    std::vector<BodyDesc> crowd;
    crowd.reserve(2500);
    for (int index = 0; index < 2500; ++index) {
      crowd.push_back(fixed(round(0.1F), {static_cast<float>(index), 50}));
    }
    world->addBodies(crowd);
    step(20);
    EXPECT_THAT(load.position(), isNear({}, kPlay));
  });
}

// 50 units to the metre and 1,000 to the kilogram.
TEST_P(JointEdits, JointsSpeakTheWorldsUnits) {
  KEEL_NEEDS(JointType::Hinge, JointType::Slider, JointType::Rope, JointType::Spring);
  const auto simulate = [this](float m, float kg) {
    open({.units = {1 / m, 1 / kg}});
    const auto load = [&](float x) {
      return add(ball({x * m, 0}, m / 2).with(&BodyDesc::mass, kg));
    };
    const Motor lift{.targetVelocity = m, .targetPosition = 2 * m, .maxEffort = 12 * kg * m};
    const Motor spin{.targetVelocity = 50, .maxEffort = 0.2F * kg * m * m};
    const std::vector<Joint> joints{
        join({.bodyA = load(0), .kind = HingeJoint{.motor = spin}}),
        join({.bodyA = load(3), .kind = SliderJoint{{0, 1}, Limits{-m, m}}}),
        join({.bodyA = load(6), .kind = SliderJoint{{0, 1}, {}, lift}}),
        join(hanging(load(9), RopeJoint{2 * m}, {}, m)),
        join(hanging(load(12), SpringJoint{m, 30 * kg, 2 * kg}, {}, m))};
    run(1.5F);
    std::vector<float> si;
    for (const Joint joint : joints) {
      si.push_back(joint.position() / (si.empty() ? 1 : m));
      if (!capabilities().features.contains(Feature::JointReactions)) continue;
      si.push_back(joint.reaction().force.y / (kg * m));
      si.push_back(joint.reaction().torque.z / (kg * m * m));
    }
    return si;
  };
  const std::vector<float> inMeters = simulate(1, 1);
  EXPECT_THAT(simulate(50, 1000), testing::Pointwise(testing::FloatNear(0.01F), inMeters));
}

}  // namespace
}  // namespace keel::conformance
