// Limits and motors. A hinge and a slider on a body of unit mass and inertia obey the same numbers,
// so most tests run on both.
#include <algorithm>
#include <cmath>

#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

class AxisTest : public JointTest {
 protected:
  // Runs `test` for a hinge about Z, for one about -Z and for a slider along X.
  void forEachAxis(const std::function<void()>& test) {
    KEEL_NEEDS(JointType::Hinge, JointType::Slider);
    for (const Vec3 each : {Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{1, 0, 0}}) {
      SCOPED_TRACE(testing::PrintToString(each));
      axis = each;
      test();
    }
  }

  bool turns() const { return axis.z != 0; }

  // Builds a new world in which `body` is on that axis.
  void mount(std::optional<Limits> limits, std::optional<Motor> motor = {}) {
    open();
    body = add(rotor());
    joint = join({.bodyA = body,
                  .kind = turns() ? JointKind(HingeJoint{axis, limits, motor})
                                  : JointKind(SliderJoint{axis, limits, motor})});
  }

  float speed() const {
    return dot(turns() ? body.angularVelocity() : body.linearVelocity(), axis);
  }

  void push(float effort, float seconds) {
    for (long done = 0; done < std::lround(seconds / kDt); ++done) {
      turns() ? body.applyTorque(axis * effort) : body.applyForce(axis * effort);
      step();
    }
  }

  // Checks the joint's reading, and the body against it.
  void expectAt(float position, float tolerance = kAngularPlay) {
    EXPECT_NEAR(joint.position(), position, tolerance);
    if (turns()) {
      EXPECT_LT(angleBetween(body.rotation(), Quat::fromAxisAngle(axis, position)), tolerance);
    } else {
      EXPECT_THAT(body.position(), isNear(axis * position, tolerance));
    }
  }

  Vec3 axis{0, 0, 1};
  RigidBody body;
  Joint joint;
};

KEEL_SUITE_ON(JointLimits, AxisTest);
KEEL_SUITE_ON(JointMotors, AxisTest);

TEST_P(JointLimits, StopTheBodyAtEitherEnd) {
  forEachAxis([this] {
    for (const Limits limits :
         {Limits{-0.5F, 1}, Limits{0, 2}, Limits{-1, 4}, Limits{0.5F, 1.5F}, Limits{-2.5F, -1}}) {
      SCOPED_TRACE(limits.min);
      mount(limits);
      push(2, 3);
      expectAt(limits.max);
      push(-2, 3);
      expectAt(limits.min);
    }
  });
}

TEST_P(JointLimits, LeaveTheBodyFreeBetweenThem) {
  forEachAxis([this] {
    mount(Limits{-2, 2});
    push(2, 1);
    EXPECT_NEAR(speed(), 2, 0.01F);
  });
}

TEST_P(JointLimits, LockTheAxisWhenEqual) {
  forEachAxis([this] {
    for (const float at : {0.0F, 0.7F}) {
      mount(Limits{at, at});
      push(5, 1);
      expectAt(at);
      push(-5, 1);
      expectAt(at);
    }
  });
}

TEST_P(JointLimits, MaySpanSeveralTurns) {
  forEachAxis([this] {
    for (const Limits limits : {Limits{-8, 15}, Limits{-kPi, kPi}, Limits{0, 2 * kPi}}) {
      SCOPED_TRACE(limits.min);
      mount(limits);
      push(2, 6);
      expectAt(limits.max);
      push(-2, 6);
      expectAt(limits.min);
    }
  });
}

TEST_P(JointLimits, MayBeInfiniteOnOneSide) {
  forEachAxis([this] {
    mount(Limits{-1, kInfinity});
    push(-2, 2);
    expectAt(-1);
    push(2, 4);
    EXPECT_NEAR(joint.position(), 15, 0.2F);
  });
}

TEST_P(JointLimits, StopAFastBody) {
  forEachAxis([this] {
    for (const float most : {1.0F, 10.0F}) {
      mount(Limits{-most, most});
      turns() ? body.setAngularVelocity(axis * 30) : body.setLinearVelocity(axis * 30);
      run(1);
      expectAt(most);
    }
  });
}

TEST_P(JointLimits, AreNotPassedInAnyStepOfAFastHit) {
  forEachAxis([this] {
    for (const float rate : {30.0F, 60.0F, 240.0F}) {
      for (const float wanted : {3.0F, 29.0F, -47.0F, 110.0F}) {
        const SolverLimits most = capabilities().limits;
        const float fastest =
            0.9F * rate *
            (turns() ? std::min(most.maxAnglePerStep, 1.5F) : most.maxDistancePerStep);
        const Vec3 velocity = axis * std::clamp(wanted, -fastest, fastest);
        mount(Limits{-1, 1});
        turns() ? body.setAngularVelocity(velocity) : body.setLinearVelocity(velocity);
        float farthest = 0;
        for (int done = 0; done < static_cast<int>(rate); ++done) {
          step(1, 1 / rate);
          farthest = std::max(farthest, std::abs(joint.position()));
        }
        EXPECT_NEAR(farthest, 1, turns() ? kAngularPlay : kPlay)
            << wanted << " at " << rate << " Hz";
      }
    }
  });
}

TEST_P(JointLimits, CanBeSetMovedAndRemovedWhileRunning) {
  forEachAxis([this] {
    mount({});
    joint.setLimits(Limits{-1, 1});
    push(2, 2);
    expectAt(1);
    joint.setLimits(Limits{-1, 2.5F});
    push(2, 2);
    expectAt(2.5F);
    joint.setLimits(Limits{1, 2});
    push(2, 1);
    expectAt(2);
    joint.setLimits(std::nullopt);
    push(2, 3);
    EXPECT_NEAR(joint.position(), 11, 0.2F);
  });
}

TEST_P(JointLimits, SetAfterSeveralTurnsCountThoseTurns) {
  forEachAxis([this] {
    mount({}, Motor{.targetVelocity = 5});
    run(4);
    joint.setLimits(Limits{19, 22});
    run(1);
    expectAt(22);
  });
}

TEST_P(JointMotors, ReachTheirSpeedEitherWay) {
  forEachAxis([this] {
    for (const float target : {2.0F, -7.0F}) {
      mount({}, Motor{.targetVelocity = target});
      run(1);
      EXPECT_NEAR(speed(), target, 0.01F);
      expectAt(target, 0.15F);  // a step's travel
    }
  });
}

TEST_P(JointMotors, AccelerateAtExactlyTheirEffortAtAnyStepSize) {
  forEachAxis([this] {
    for (const int rate : {60, 240}) {
      mount({}, Motor{.targetVelocity = 20, .maxEffort = 3});
      step(rate, 1.0F / static_cast<float>(rate));
      EXPECT_NEAR(speed(), 3, 0.03F);
    }
  });
}

TEST_P(JointMotors, BrakeUpToTheirEffortAndSlipBeyondIt) {
  forEachAxis([this] {
    mount({}, Motor{.maxEffort = 5});
    push(4, 1);
    expectAt(0, 0.01F);
    body.wake();  // or it might fall asleep before it has gathered speed
    push(7, 1);
    EXPECT_NEAR(speed(), 2, 0.03F);
  });
}

TEST_P(JointMotors, DoNothingWithNoEffort) {
  forEachAxis([this] {
    mount({}, Motor{.targetVelocity = 5, .maxEffort = 0});
    push(-1, 1);
    EXPECT_NEAR(speed(), -1, 0.01F);
  });
}

TEST_P(JointMotors, StallAtALimit) {
  forEachAxis([this] {
    mount(Limits{-1, 1}, Motor{.targetVelocity = 3, .maxEffort = 50});
    run(2);
    expectAt(1);
  });
}

TEST_P(JointMotors, WithNoCapStillRespectALimit) {
  forEachAxis([this] {
    mount(Limits{-1, 1}, Motor{.targetVelocity = 3});
    run(2);
    expectAt(1);
    joint.setMotor(Motor{.targetVelocity = -3});
    run(2);
    expectAt(-1);
  });
}

TEST_P(JointMotors, GoToAPositionAndHoldItUnderLoad) {
  forEachAxis([this] {
    for (const float target : {1.0F, -2.0F, 10.0F}) {
      mount({}, Motor{.targetPosition = target, .maxEffort = 100});
      run(2);
      expectAt(target, 0.005F);
      push(20, 1);
      expectAt(target, 0.005F);
    }
  });
}

TEST_P(JointMotors, GoToAPositionNoFasterThanTheirSpeed) {
  forEachAxis([this] {
    mount({}, Motor{.targetVelocity = 0.5F, .targetPosition = -1.0F});
    float fastest = 0;
    for (int done = 0; done < 180; ++done) {
      step();
      fastest = std::max(fastest, std::abs(speed()));
    }
    EXPECT_NEAR(fastest, 0.5F, 0.01F);
    expectAt(-1, 0.005F);
  });
}

TEST_P(JointMotors, DoNotOvershootAPositionWhenWeak) {
  forEachAxis([this] {
    mount({}, Motor{.targetPosition = 2.0F, .maxEffort = 2});
    float furthest = 0;
    for (int done = 0; done < 300; ++done) {
      step();
      furthest = std::max(furthest, joint.position());
    }
    EXPECT_LT(furthest, 2.02F);
    expectAt(2, 0.005F);
  });
}

TEST_P(JointMotors, StopAtTheLimitNearestAPositionBeyondIt) {
  forEachAxis([this] {
    mount(Limits{-1, 1}, Motor{.targetPosition = 5.0F});
    run(1);
    expectAt(1, 0.01F);
  });
}

TEST_P(JointMotors, CanBeStartedReversedAndRemovedWhileRunning) {
  forEachAxis([this] {
    mount({});
    step(10);
    joint.setMotor(Motor{.targetVelocity = 2});
    step(10);
    EXPECT_NEAR(speed(), 2, 0.01F);
    joint.setMotor(Motor{.targetPosition = -1.0F});
    run(1);
    expectAt(-1, 0.005F);
    joint.setMotor(Motor{.targetVelocity = -1});
    step(10);
    joint.setMotor(std::nullopt);
    push(3, 1);
    EXPECT_NEAR(speed(), 2, 0.02F);
  });
}

TEST_P(JointMotors, BrakeAtOnceWhenTheirTargetPositionIsTakenAway) {
  forEachAxis([this] {
    mount({}, Motor{.targetPosition = 50.0F});
    step(10);
    joint.setMotor(Motor{});
    step();
    EXPECT_NEAR(speed(), 0, 0.01F);
  });
}

TEST_P(JointMotors, NeverSleepWhileToldToMoveHoweverSlowly) {
  forEachAxis([this] {
    for (const Motor motor : {Motor{.targetVelocity = 0.004F},
                              Motor{.targetVelocity = 0.004F, .targetPosition = 1.0F}}) {
      mount({}, motor);
      run(5);
      EXPECT_TRUE(log.sleeps.empty());
      expectAt(0.02F, 0.002F);
    }
  });
}

TEST_P(JointMotors, AnArmOfSeveralSettlesOnItsTargets) {
  KEEL_NEEDS(JointType::Hinge, Need::Crates);
  for (const int links : {2, 3, 4}) {
    open();
    std::vector<Joint> elbows;
    BodyId last;
    for (int link = 0; link < links; ++link) {
      const Vec3 start{static_cast<float>(link), 0};
      body = add(dynamic(box(0.5F, 0.05F), start + Vec3{0.5F, 0}).sleepless());
      const HingeJoint servo{.motor = Motor{.targetPosition = 0.3F}};
      elbows.push_back(join({.bodyA = body, .bodyB = last, .kind = servo, .anchor = start}));
      last = body;
    }
    run(20);
    for (const Joint elbow : elbows) EXPECT_NEAR(elbow.position(), 0.3F, 0.01F) << links;
    EXPECT_THAT(body.linearVelocity(), isNear({}, 0.05F)) << links;
  }
}

TEST_P(JointMotors, SleepOnArrivalAndWakeForANewTarget) {
  KEEL_NEEDS(Feature::Sleep);
  forEachAxis([this] {
    mount({}, Motor{.targetPosition = 1.0F});
    runUntilAsleep(body);
    expectAt(1, 0.005F);
    joint.setMotor(Motor{.targetPosition = 0.0F});
    run(1);
    expectAt(0, 0.005F);
  });
}

TEST_P(JointMotors, PushBothBodiesEqually) {
  KEEL_NEEDS(JointType::Hinge, JointType::Slider);
  open(kWeightless);
  const Motor motor{.targetVelocity = 2};
  const RigidBody stator = add(rotor());
  const RigidBody wheel = add(rotor());
  join({.bodyA = stator, .bodyB = wheel, .kind = HingeJoint{.motor = motor}});
  const RigidBody barrel = add(rotor({0, 5}));
  const RigidBody piston = add(rotor({0, 5}));
  join({.bodyA = barrel, .bodyB = piston, .kind = SliderJoint{.motor = motor}});
  run(1);
  EXPECT_NEAR(stator.angularVelocityZ(), -1, 0.01F);
  EXPECT_NEAR(wheel.angularVelocityZ(), 1, 0.01F);
  EXPECT_THAT(barrel.linearVelocity(), isNear({-1, 0}, 0.01F));
  EXPECT_THAT(piston.linearVelocity(), isNear({1, 0}, 0.01F));
}

TEST_P(JointMotors, LiftAnArmAgainstGravityOnlyIfStrongEnough) {
  KEEL_NEEDS(JointType::Hinge);
  for (const float effort : {30.0F, kG / 2}) {
    open();
    const RigidBody arm = add(rotor({0, -1}).with(&BodyDesc::angularDamping, 6));
    const Motor motor{.targetPosition = kPi / 2, .maxEffort = effort};
    const Joint shoulder =
        join({.bodyA = arm, .kind = HingeJoint{.motor = motor}, .anchor = Vec3{}});
    run(6);
    EXPECT_NEAR(shoulder.position(), effort > kG ? kPi / 2 : std::asin(effort / kG), 0.02F);
  }
}

}  // namespace
}  // namespace keel::conformance
