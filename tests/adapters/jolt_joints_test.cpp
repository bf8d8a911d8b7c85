// The behaviours of Jolt's constraints that the adapter hides, seen through a world.
#include <algorithm>
#include <cmath>
#include <vector>

#include "conformance/joint_fixture.hpp"
#include "keel/jolt.hpp"

namespace keel::conformance {
namespace {

class JoltJoints : public JointTest {};

INSTANTIATE_TEST_SUITE_P(, JoltJoints,
                         testing::Values(Solver{makeJoltAdapter, Dimension::Three, "jolt_3d"}),
                         testing::PrintToStringParamName());

constexpr AxisLocks kAll{true, true, true};
const Quat kAskew = normalized(Quat{0.3F, -0.5F, 0.2F, 0.8F});

TEST_P(JoltJoints, EveryKindHoldsABodyWithLocksAndReadsItsWeight) {
  const std::vector<Sketch> loads{rotor().with(&BodyDesc::lockRotation, kAll),
                                  rotor().with(&BodyDesc::lockRotation, {true, false, true}),
                                  rotor().with(&BodyDesc::lockRotation, {true, false, false}),
                                  rotor()
                                      .with(&BodyDesc::lockRotation, {true, true, false})
                                      .with(&BodyDesc::lockTranslation, {false, false, true})};
  for (const Sketch& sketch : loads) {
    forEachKind([&](const JointKind& kind) {
      const RigidBody load = add(sketch.with(&BodyDesc::rotation, kAskew));
      const Joint joint = join(hanging(load, kind));
      run(1);
      EXPECT_THAT(load.position(), isNear({}, kPlay));
      EXPECT_THAT(joint.reaction().force, isNear({0, kG, 0}, 0.02F));  // a spring still settles
      EXPECT_THAT(joint.reaction().torque, isNear({}, 0.02F));
    });
  }
}

TEST_P(JoltJoints, LocksThatAgreeWithAHingeDoNotBrakeIt) {
  for (const bool pinned : {false, true}) {
    open(kWeightless);
    const RigidBody door = add(rotor({0.3F, 0.1F, 0.7F})
                                   .with(&BodyDesc::rotation, kAskew)
                                   .with(&BodyDesc::lockRotation, {true, false, true})
                                   .with(&BodyDesc::lockTranslation, pinned ? kAll : AxisLocks{})
                                   .with(&BodyDesc::angularVelocity, {0, 3, 0}));
    join({.bodyA = door, .kind = HingeJoint{{0, 1, 0}}, .anchor = door.position() + Vec3{0, 1, 0}});
    run(3);
    EXPECT_THAT(door.angularVelocity(), isNear({0, 3, 0}));
  }
}

TEST_P(JoltJoints, AMotorAgainstALockMovesNothing) {
  open(kWeightless);
  const RigidBody wheel = add(rotor()
                                  .with(&BodyDesc::rotation, kAskew)
                                  .with(&BodyDesc::lockRotation, {false, true, false}));
  join({.bodyA = wheel, .kind = HingeJoint{.axis = {0, 1, 0}, .motor = Motor{5}}});
  run(1);
  EXPECT_LT(angleBetween(wheel.rotation(), kAskew), kRounding);
}

TEST_P(JoltJoints, ABodyThatCannotLeaveItsPlaceTurnsOnlyAboutTheLineToItsAnchor) {
  open(kWeightless);
  const Vec3 line = normalized(Vec3{1, 2, 3});
  const Vec3 spin{2, 0, 1};
  const RigidBody top =
      add(rotor().with(&BodyDesc::lockTranslation, kAll).with(&BodyDesc::angularVelocity, spin));
  join({.bodyA = top, .kind = SphericalJoint{}, .anchor = line});
  run(1);
  EXPECT_THAT(top.angularVelocity(), isNear(line * dot(line, spin)));
}

TEST_P(JoltJoints, LimitsAndMotorsWorkOnABodyWithLocks) {
  const Limits range{0.5F, 1.5F};
  const Motor motor{.targetVelocity = 2, .maxEffort = 3};
  for (const JointKind& kind : {JointKind(HingeJoint{.limits = range, .motor = motor}),
                                JointKind(SliderJoint{.limits = range, .motor = motor})}) {
    open(kWeightless);
    const RigidBody body = add(rotor().with(&BodyDesc::lockRotation, {true, true, false}));
    const Joint joint = join({.bodyA = body, .kind = kind});
    step(10);
    EXPECT_NEAR(length(body.linearVelocity() + body.angularVelocity()), 3 * 10 * kDt, kRounding);
    EXPECT_NEAR(length(joint.reaction().force + joint.reaction().torque), 3, kRounding);
    run(2);
    EXPECT_NEAR(joint.position(), range.max, kRounding);

    joint.setMotor(Motor{.targetVelocity = 2});
    run(2);
    joint.setMotor(Motor{.targetVelocity = -2});
    run(0.25F);
    EXPECT_NEAR(joint.position(), range.max - 0.5F, kRounding);
  }
}

TEST_P(JoltJoints, AConeAndATwistLimitStopABodyWithLocks) {
  const SphericalJoint socket{
      .axis = {0, 1, 0}, .coneHalfAngle = 0.5F, .twist = Limits{-0.2F, 0.7F}};
  const auto angleAfter = [&](Vec3 spin) {
    open(kWeightless);
    const RigidBody body = add(rotor()
                                   .with(&BodyDesc::lockTranslation, {false, false, true})
                                   .with(&BodyDesc::angularVelocity, spin));
    join({.bodyA = body, .kind = socket});
    run(1);
    return angleBetween(body.rotation(), {});
  };
  EXPECT_NEAR(angleAfter({2, 0, 2}), 0.5F, kRounding);
  EXPECT_NEAR(angleAfter({0, 3, 0}), 0.7F, kRounding);
  EXPECT_NEAR(angleAfter({0, -3, 0}), 0.2F, kRounding);
}

TEST_P(JoltJoints, APositionMotorHoldsABodyOfAnySizeOnAnArm) {
  for (const float radius : {0.03F, 0.15F, 0.2F, 0.4F, 0.7F, 0.72F, 0.9F}) {
    open();
    const RigidBody bead = add(ball({1, 0}, radius).sleepless());
    const HingeJoint servo{.motor = Motor{.targetPosition = 0.5F}};
    join({.bodyA = bead, .kind = servo, .anchor = Vec3{}});
    run(3);
    EXPECT_THAT(bead.position(), isNear({std::cos(0.5F), std::sin(0.5F)}, 0.005F)) << radius;
    EXPECT_THAT(bead.linearVelocity(), isNear({}, 0.01F)) << radius;
  }
}

TEST_P(JoltJoints, ASmallBodyOnALongArmDoesNotSag) {
  for (const JointKind& kind : std::initializer_list<JointKind>{
           FixedJoint{}, HingeJoint{.axis = {0, 1, 0}}, HingeJoint{.limits = Limits{0, 0}},
           SliderJoint{.axis = {0, 0, 1}}}) {
    open();
    const RigidBody bead = add(ball({1, 0}, 0.05F));
    join({.bodyA = bead, .kind = kind, .anchor = Vec3{}});
    run(2);
    EXPECT_THAT(bead.position(), isNear({1, 0}, 0.005F)) << toString(kind.type());
  }
}

TEST_P(JoltJoints, AnArmThatBecomesLongByAnEditHoldsAndRollsBackExactly) {
  for (const bool byInertia : {false, true}) {
    open();
    const RigidBody bead = add(ball({1, 0}, 0.9F).sleepless());
    join({.bodyA = bead, .anchor = Vec3{}});
    step(5);
    BodyDesc edited = bead.desc();
    edited.inertia = Mat3{{{1e-3F, 0, 0}, {0, 1e-3F, 0}, {0, 0, 1e-3F}}};
    byInertia ? bead.update(edited) : colliderOf(bead).update({.shape = round(0.05F)});
    const Snapshot saved = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
    run(1);
    EXPECT_THAT(bead.position(), isNear({1, 0}, 0.005F));

    const std::uint64_t hash = world->stateHash();
    open();
    ASSERT_TRUE(world->restoreSnapshot(saved));
    run(1);
    EXPECT_EQ(world->stateHash(), hash);
  }
}

TEST_P(JoltJoints, AFastHingeDoesNotJumpTheGapBetweenItsLimits) {
  for (const float speed : {25.0F, -40.0F}) {
    open(kWeightless);
    const Joint hinge =
        join({.bodyA = add(rotor().spinning(speed)), .kind = HingeJoint{.limits = Limits{-3, 3}}});
    run(1);
    EXPECT_NEAR(hinge.position(), std::copysign(3.0F, speed), kRounding);
  }
}

TEST_P(JoltJoints, ASphericalJointsLimitsShowInItsReaction) {
  for (const float cone : {0.0F, 0.4F}) {
    for (const Vec3 torque : {Vec3{2, 0, -1}, Vec3{0, 2, 0}, Vec3{0, -2, 0}}) {
      open(kWeightless);
      const RigidBody body = add(rotor().sleepless());
      const Joint joint =
          join({.bodyA = body,
                .kind = SphericalJoint{.coneHalfAngle = cone, .twist = Limits{-0.1F, 0.3F}}});
      for (int i = 0; i < 90; ++i) {
        body.applyTorque(torque);
        step();
      }
      // Jolt takes the axis of a cone's push from two nearly equal vectors, so it wavers a little.
      EXPECT_THAT(joint.reaction().torque, isNear(-torque, cone > 0 ? 0.1F : 0.01F));
    }
  }
}

TEST_P(JoltJoints, ASleeperIsHeldInTheStepInWhichItIsHit) {
  open(kWeightless);
  const RigidBody first = add(crate());
  const RigidBody second = add(crate({2, 0}));
  const RigidBody third = add(crate({4, 0}));
  join({.bodyA = first, .bodyB = second});
  join({.bodyA = second, .bodyB = third});
  join({.bodyA = third});
  runUntilAsleep(first);

  add(ball({-3, 0}).moving({10, 0, 0}));
  float furthest = 0;
  for (int i = 0; i < 30; ++i) {
    step();
    furthest = std::max(furthest, length(first.position()));
  }
  EXPECT_LT(furthest, kPlay);  // loose for one step, it would go 8 cm
}

TEST_P(JoltJoints, TwoThatFightLeaveAStateThatCanBeSaved) {
  const RigidBody bead = add(ball({}, 0.1F));
  join({.bodyA = bead,
        .kind = HingeJoint{{-1, 1, -1}, {}, Motor{3}},
        .anchorA = Vec3{6, -4, -2},
        .anchorB = Vec3{-3, 6, 5}});
  join({.bodyA = bead,
        .kind = HingeJoint{{1, 0, -1}},
        .anchorA = Vec3{1, 0, 0},
        .anchorB = Vec3{5, -6, -6}});
  for (int done = 0; done < 100; ++done) {
    step();
    ASSERT_TRUE(world->restoreSnapshot(*Snapshot::fromBytes(world->createSnapshot()->toBytes())))
        << done;
  }
  diagnostics.clear();  // the warning about a clamped speed
}

}  // namespace
}  // namespace keel::conformance
