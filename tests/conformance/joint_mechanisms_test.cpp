// The kinds of joint that the core solves itself, against mechanics.
#include <cmath>

#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

constexpr std::array kStepLengths{1.0F / 30, kDt, 1.0F / 240};

class MechanismTest : public JointTest {
 protected:
  void SetUp() override {
    JointTest::SetUp();
    KEEL_NEEDS(JointType::Gear, JointType::Hinge, JointType::Slider, Need::Crates);
  }

  float gravity() const { return length(*world->options().gravity); }

  void runAt(float dt, float seconds) { step(static_cast<int>(std::round(seconds / dt)), dt); }

  RigidBody weight(float mass, Vec3 position) {
    return add(ball(position, 0.2F).with(&BodyDesc::mass, mass));
  }

  Joint axleFor(RigidBody wheel, BodyId carrier = {}) {
    if (!carrier) return join({.bodyA = wheel, .kind = HingeJoint{}});
    return join(
        {.bodyA = carrier, .bodyB = wheel, .kind = HingeJoint{}, .anchor = wheel.position()});
  }

  /// A chassis on wheels of radius 0.4, of which the front ones come first in `struts`.
  RigidBody buggy(float mass, const WheelJoint& strut = {}) {
    const RigidBody chassis = add(dynamic(box(1, 0.1F), {0, 0.9F}).with(&BodyDesc::mass, mass));
    struts.clear();
    for (const float x : {1.2F, -1.2F}) {
      for (const float z : planar() ? std::vector{0.0F} : std::vector{-1.0F, 1.0F}) {
        const RigidBody wheel = add(ball({x, 0.4F, z}, 0.4F).with(&BodyDesc::mass, 10.0F));
        struts.push_back(join({.bodyA = chassis, .bodyB = wheel, .kind = strut}));
      }
    }
    return chassis;
  }

  std::vector<Joint> struts;
};

KEEL_SUITE_ON(Mechanisms, MechanismTest);

TEST_P(Mechanisms, ARodKeepsItsLengthAndAPendulumsPeriod) {
  for (const float dt : kStepLengths) {
    for (const float span : {0.5F, 2.0F, 20.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << span);
      open();
      const RigidBody bob = weight(3, Quat::fromAngle(0.1F) * Vec3{0, -span});
      const Joint rod = join({.bodyA = bob, .kind = DistanceJoint{}, .anchorB = Vec3{}});
      EXPECT_NEAR(rod.desc().kind.as<DistanceJoint>()->limits->max, span, kRounding);
      const float period = 2 * kPi * std::sqrt(span / gravity());
      while (bob.position().x > 0 && world->time() < period) step(1, dt);
      EXPECT_NEAR(world->time(), period / 4, 1.5F * dt + period / 200);
      EXPECT_NEAR(rod.position(), span, 0.002F);
    }
  }
}

TEST_P(Mechanisms, RodsPushAsWellAsPullAndATrussSleeps) {
  for (const float load : {1.0F, 1000.0F}) {
    open();
    const RigidBody apex = weight(1, {0, 1});
    const RigidBody hung = weight(load, {0, 0});
    const Joint hanger = join({.bodyA = apex, .bodyB = hung, .kind = DistanceJoint{}});
    const Joint leg = join({.bodyA = apex, .kind = DistanceJoint{}, .anchorB = Vec3{-1, 0}});
    join({.bodyA = apex, .kind = DistanceJoint{}, .anchorB = Vec3{1, 0}});
    run(0.3F);
    const float half = (load + 1) * gravity() / 2;
    EXPECT_THAT(leg.reaction().force, isNear({half, half}, half / 50));
    EXPECT_THAT(hanger.reaction().force, isNear({0, load * gravity()}, load / 5));
    runUntilAsleep(apex);
    EXPECT_TRUE(hung.sleeping());
    EXPECT_THAT(hung.position(), isNear({}, 0.005F));
  }
}

TEST_P(Mechanisms, ARangeStopsBothWaysAndCanBeWoundIn) {
  open(kWeightless);
  const RigidBody body = weight(1, {1.5F, 0});
  const Joint range = join({.bodyA = body, .kind = DistanceJoint{Limits{1, 2}}, .anchorB = Vec3{}});
  for (const auto& [speed, stop] : {std::pair(-30.0F, 1.0F), {30.0F, 2.0F}}) {
    body.setLinearVelocity({speed, 0});
    run(0.5F);
    EXPECT_NEAR(range.position(), stop, 0.002F);
  }
  range.setLimits(Limits{0, 0});
  run(0.5F);
  EXPECT_THAT(body.position(), isNear({}, 0.002F));
}

TEST_P(Mechanisms, APulleyIsAtwoodsMachine) {
  for (const float dt : kStepLengths) {
    for (const auto& [mass, ratio] : {std::pair(3.0F, 1.0F), {1000.0F, 1.0F}, {1.0F, 2.0F}}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << mass << ' ' << ratio);
      open();
      const RigidBody a = weight(1, {-1, 0});
      const RigidBody b = weight(mass, {1, 0});
      const Joint rope =
          join({.bodyA = a, .bodyB = b, .kind = PulleyJoint{{-1, 20}, {1, 20}, ratio}});
      runAt(dt, 1);
      const float fall = gravity() * (mass - ratio) / (mass + ratio * ratio);
      EXPECT_NEAR(b.linearVelocity().y, -fall, 0.02F);
      EXPECT_NEAR(a.position().y, -ratio * b.position().y, 0.003F);
      EXPECT_NEAR(rope.position(), 20 - a.position().y, kRounding);
      EXPECT_NEAR(rope.reaction().force.y, ratio * (gravity() + ratio * fall), 0.3F);
    }
  }
}

TEST_P(Mechanisms, APulleyOnlyPullsAndStopsABodyThatReachesIt) {
  for (const float heavy : {3.0F, 100.0F}) {
    SCOPED_TRACE(heavy);
    open();
    const RigidBody a = weight(1, {-1, 0});
    const RigidBody b = weight(heavy, {1, 0});
    join({.bodyA = a, .bodyB = b, .kind = PulleyJoint{{-1, 2}, {1, 2}}});
    b.setLinearVelocity({0, 3});
    run(0.1F);
    EXPECT_NEAR(a.linearVelocity().y, -0.1F * gravity(), 0.02F);
    runUntilAsleep(b);
    EXPECT_THAT(a.position(), isNear({-1, 2}, kPlay));
    EXPECT_THAT(b.position(), isNear({1, -2}, kPlay));
  }
}

TEST_P(Mechanisms, ALiftWeighsAllThatIsPiledOnIt) {
  for (const int layers : {1, 6}) {
    SCOPED_TRACE(layers);
    open();
    const RigidBody deck = add(dynamic(box(6, 0.2F), {0, -0.2F}).with(&BodyDesc::mass, 10.0F));
    const RigidBody counter = weight(10 + 10 * static_cast<float>(layers), {20, 0});
    join({.bodyA = deck, .kind = SliderJoint{.axis = {0, 1}}});
    join({.bodyA = deck, .bodyB = counter, .kind = PulleyJoint{{0, 30}, {20, 30}}});
    for (int layer = 0; layer < layers; ++layer) {
      for (int column = 0; column < 10; ++column)
        add(crate({1.1F * static_cast<float>(column) - 5, 0.5F + static_cast<float>(layer)}));
    }
    runUntilAsleep(deck);
    EXPECT_NEAR(deck.position().y, -0.2F, 0.05F);
  }
}

TEST_P(Mechanisms, AMechanismLetsTheHeapThatItTouchesSleep) {
  add(ground(200));
  RigidBody last;
  for (int at = 0; at < 140; ++at) {
    const int column = at / 2;
    const float x = 1.2F * static_cast<float>(column);
    last = add(crate(at % 2 == 0 ? Vec3{x, 0.5F} : Vec3{x + 0.6F, 1.5F}));
  }
  world->removeBody(last);
  const RigidBody top = add(crate({0.6F, 2.5F}));
  const RigidBody hung = weight(0.5F, {-5, 3});
  join({.bodyA = top, .bodyB = hung, .kind = PulleyJoint{{0.6F, 6}, {-5, 6}}});
  runUntilAsleep(hung);
  for (const BodyId id : world->bodies())
    EXPECT_TRUE(world->body(id).type() == BodyType::Static || world->body(id).sleeping());
}

TEST_P(Mechanisms, GearsKeepTheirRatioForEverAndMultiplyTorque) {
  for (const float dt : kStepLengths) {
    for (const float ratio : {1.0F, 3.7F, -2.0F, 0.05F, 100.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << ratio);
      open();
      const RigidBody a = add(rotor());
      const RigidBody b = add(rotor({2, 0}));
      const Joint axleA = axleFor(a);
      const Joint axleB = axleFor(b);
      join({.bodyA = a, .bodyB = b, .kind = GearJoint{.ratio = ratio}});
      const float speed = 20 * std::min(std::abs(ratio), 1.0F);
      axleA.setMotor(Motor{.targetVelocity = speed});
      axleB.setMotor(Motor{.maxEffort = 5});
      runAt(dt, 5);
      EXPECT_NEAR(axleA.position(), 5 * speed, speed / 20);
      EXPECT_NEAR(axleB.position(), -axleA.position() / ratio,
                  0.005F / std::min(std::abs(ratio), 1.0F));
      EXPECT_NEAR(axleA.reaction().torque.z, 5 / std::abs(ratio), 0.15F / std::abs(ratio));
    }
  }
}

TEST_P(Mechanisms, APlanetRollsRoundItsSun) {
  open(kWeightless);
  const RigidBody sun = add(fixed(round(0.2F)));
  const RigidBody arm = add(rotor({0, 0}).with(&ColliderDesc::sensor, true));
  const RigidBody planet = add(rotor({1.5F, 0}));
  const Joint pivot = axleFor(arm);
  const Joint axle = axleFor(planet, arm);
  join({.bodyA = sun, .bodyB = planet, .kind = GearJoint{.ratio = 0.5F}});
  pivot.setMotor(Motor{.targetVelocity = 4});
  run(5);
  EXPECT_GT(pivot.position(), 19);
  EXPECT_NEAR(axle.position(), 2 * pivot.position(), 0.01F);
}

TEST_P(Mechanisms, GearsMeshOnOneAxleAndAtRightAngles) {
  const Vec3 bevel = planar() ? Vec3{0, 0, -1} : Vec3{1, 0, 0};
  for (const auto& [place, axis] :
       {std::pair(Vec3{}, Vec3{0, 0, 1}), {{1, 0, planar() ? 0 : 1.0F}, bevel}}) {
    open();
    const RigidBody a = add(rotor());
    const RigidBody b = add(rotor(place));
    const Joint axleA = axleFor(a);
    const Joint axleB = join({.bodyA = b, .kind = HingeJoint{axis}});
    join({.bodyA = a, .bodyB = b, .kind = GearJoint{.axisB = axis, .ratio = 12}});
    axleA.setMotor(Motor{.targetVelocity = 6});
    run(4);
    EXPECT_NEAR(axleB.position(), -2, 0.02F);
    EXPECT_NEAR(axleA.position(), -12 * axleB.position(), 0.005F);
  }
}

// The hull is free, as that of a helicopter with two rotors on one mast is.
TEST_P(Mechanisms, GearsOnOneAxleTurnAgainstTheirHousingAndKeepItsMomentum) {
  for (const float ratio : {1.0F, 12.0F, -3.0F}) {
    for (const std::size_t hullsPlace : {0U, 1U, 2U}) {
      SCOPED_TRACE(testing::Message() << ratio << ' ' << hullsPlace);
      open(kWeightless);
      std::vector<RigidBody> parts(3);
      for (RigidBody& part : parts) part = add(rotor().with(&ColliderDesc::sensor, true));
      std::swap(parts[0], parts[hullsPlace]);
      for (const RigidBody part : parts) part.setAngularVelocity({0, 0, 2});
      const Joint axleA = axleFor(parts[1], parts[0]);
      const Joint axleB = axleFor(parts[2], parts[0]);
      join({.bodyA = parts[1], .bodyB = parts[2], .kind = GearJoint{.ratio = ratio}});
      axleA.setMotor(Motor{.targetVelocity = 6});
      run(4);
      EXPECT_NEAR(axleA.position(), 24, 0.2F);
      EXPECT_NEAR(axleA.position(), -ratio * axleB.position(), 0.005F);
      float spins = 0;  // The parts have equal inertia.
      for (const RigidBody part : parts) spins += part.angularVelocity().z;
      EXPECT_NEAR(spins, 6, 0.02F);
    }
  }
}

TEST_P(Mechanisms, TheHandsOfAClockKeepTimeWhileItIsTurned) {
  open(kWeightless);
  const RigidBody clock = add(rotor({-1, 0}).with(&BodyDesc::type, BodyType::KinematicVelocity));
  const RigidBody minutes = add(rotor({2, 0}));
  const RigidBody hours = add(rotor({2, 0}));
  const Joint minuteAxle = axleFor(minutes, clock);
  const Joint hourAxle = axleFor(hours, clock);
  join({.bodyA = minutes, .bodyB = hours, .kind = GearJoint{.ratio = -12}});
  clock.setAngularVelocity({0, 0, 1});
  minuteAxle.setMotor(Motor{.targetVelocity = 3});
  run(4);
  EXPECT_NEAR(hourAxle.position(), 1, 0.02F);
  EXPECT_NEAR(minuteAxle.position(), 12 * hourAxle.position(), 0.005F);
}

TEST_P(Mechanisms, APinionLiftsItsRack) {
  const RigidBody pinion = add(rotor());
  const RigidBody rack = weight(50, {0.25F, 0});
  const Joint axle = axleFor(pinion);
  join({.bodyA = rack, .kind = SliderJoint{.axis = {0, 1}}});
  join({.bodyA = pinion, .bodyB = rack, .kind = GearJoint{.rack = Rack{{0, 1}, 0.25F}}});
  axle.setMotor(Motor{.targetVelocity = 8});
  run(2);
  EXPECT_NEAR(rack.position().y, 0.25F * axle.position(), 0.002F);
  EXPECT_NEAR(rack.position().y, 4, 0.05F);
  EXPECT_NEAR(axle.reaction().torque.z, 50 * gravity() * 0.25F, 2);
}

TEST_P(Mechanisms, ATargetFeelsTheSameWhateverItHolds) {
  for (const float dt : kStepLengths) {
    for (const float mass : {0.01F, 1.0F, 5000.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << mass);
      open();
      const RigidBody handle = weight(mass / 20, {});
      const RigidBody load = weight(mass, {0, -1});
      join({.bodyA = handle, .bodyB = load, .kind = FixedJoint{}});
      const Joint grab = join({.bodyA = handle, .kind = TargetJoint{}});
      runAt(dt, 2);
      EXPECT_TRUE(handle.sleeping());
      grab.setTarget({0, 3});
      runAt(dt, 0.6F);
      const float sag = gravity() / (100 * kPi * kPi);
      EXPECT_THAT(handle.position(), isNear({0, 3 - sag}, 0.002F));
      EXPECT_NEAR(grab.position(), sag, 0.002F);
    }
  }
}

TEST_P(Mechanisms, ATargetPullsNoHarderThanItsCapAndStraight) {
  open(kWeightless);
  const RigidBody body = weight(2, {});
  const Joint grab = join({.bodyA = body, .kind = TargetJoint{.maxForce = 10}});
  grab.setTarget({400, 300});
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({4, 3}, 0.01F));
  EXPECT_THAT(grab.reaction().force, isNear({8, 6}, 0.02F));
}

TEST_P(Mechanisms, ATargetCannotDragABodyThroughAWallAndCanHoldItsRotation) {
  add(wall(2, 0.05F));
  const RigidBody body = add(crate());
  const Joint grab =
      join({.bodyA = body, .kind = TargetJoint{.holdsRotation = true}, .anchor = Vec3{0.5F, 0}});
  grab.setTarget({50, 0});
  run(1);
  EXPECT_NEAR(body.position().x, 1.5F, 0.03F);
  grab.setTarget({0, 0}, Quat::fromAngle(1));
  run(1);
  EXPECT_LT(angleBetween(body.rotation(), Quat::fromAngle(1)), 0.02F);
}

TEST_P(Mechanisms, WheelsSagByTheirFrequencyWhateverTheChassisWeighs) {
  for (const float dt : kStepLengths) {
    for (const float mass : {50.0F, 20000.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << mass);
      open();
      add(ground());
      const RigidBody chassis = buggy(mass);
      runAt(dt, 4);
      EXPECT_TRUE(chassis.sleeping());
      for (const Joint strut : struts)
        EXPECT_NEAR(strut.position(), gravity() / (16 * kPi * kPi), 0.002F);
    }
  }
}

TEST_P(Mechanisms, AWheelStopsAtItsLimit) {
  add(ground());
  buggy(500, {.limits = Limits{-0.1F, 0.1F}, .frequency = 0});
  run(1);
  for (const Joint strut : struts) EXPECT_NEAR(strut.position(), 0.1F, 0.002F);
}

TEST_P(Mechanisms, WheelsDriveAtTheirMotorsSpeedAndBrake) {
  add(ground(1000));
  const RigidBody chassis = buggy(1200, {.motor = Motor{.targetVelocity = -75, .maxEffort = 400}});
  run(22);
  EXPECT_THAT(chassis.linearVelocity(), isNear({30, 0}, 0.3F));
  EXPECT_NEAR(chassis.position().y, 0.9F - gravity() / (16 * kPi * kPi), kPlay);
  EXPECT_NEAR(chassis.position().z, 0, 1);
  for (const Joint strut : struts) strut.setMotor(Motor{});
  runUntilAsleep(chassis);
}

TEST_P(Mechanisms, SteeredWheelsFollowTheirCircle) {
  KEEL_NEEDS(Dimension::Three);
  add(ground());
  const RigidBody chassis = buggy(500);
  constexpr float kRadius = 8;
  struts[0].setSteering(std::atan(2.4F / (kRadius - 1)));
  struts[1].setSteering(std::atan(2.4F / (kRadius + 1)));
  struts[3].setMotor(Motor{.targetVelocity = -4, .maxEffort = 300});
  run(4);
  EXPECT_NEAR(4 * 0.4F / chassis.angularVelocity().y, kRadius + 1, 0.3F);
}

TEST_P(Mechanisms, EachBreaksOnlyAboveItsThreshold) {
  KEEL_NEEDS(Feature::JointReactions);
  for (const JointKind& kind : std::initializer_list<JointKind>{
           WheelJoint{.dampingRatio = 2}, DistanceJoint{}, TargetJoint{.dampingRatio = 2},
           PulleyJoint{{0, 5}, {0, 5}}, GearJoint{.rack = Rack{{0, 1}, 0.5F}}}) {
    for (const float share : {0.9F, 1.2F}) {
      SCOPED_TRACE(testing::Message() << toString(kind.type()) << ' ' << share);
      open();
      const RigidBody support = add(fixed(round(0.1F), {0, 1}));
      const RigidBody load = add(ball().with(&BodyDesc::lockRotation, {true, true, true}));
      const bool grabs = kind.type() == JointType::Target;
      const Joint joint = join({.bodyA = support,
                                .bodyB = load,
                                .kind = kind,
                                .anchor = grabs ? std::optional(Vec3{}) : std::nullopt,
                                .breakForce = share * gravity()});
      run(2);
      EXPECT_EQ(joint.broken(), share < 1);
      EXPECT_EQ(load.position().y < -1, share < 1);
    }
  }
}

TEST_P(Mechanisms, APulleyFollowsAShiftOfTheOriginAndTheWorldsUnits) {
  open({.units = {.metersPerLength = 0.01F}});
  const RigidBody a = add(ball({-100, 0}, 20));
  const RigidBody b = add(ball({100, 0}, 20).with(&BodyDesc::mass, 3.0F));
  const Joint rope = join({.bodyA = a, .bodyB = b, .kind = PulleyJoint{{-100, 900}, {100, 900}}});
  run(0.5F);
  world->shiftOrigin({5000, 1000});
  run(0.5F);
  EXPECT_THAT(a.linearVelocity(), isNear({0, gravity() / 2}, 2));
  EXPECT_THAT(rope.desc().kind.as<PulleyJoint>()->pulleyA, isNear({-5100, -100}));
}

TEST_P(Mechanisms, BadValuesAreRefusedByName) {
  const RigidBody a = add(ball());
  const RigidBody b = add(ball({2, 0}));
  const auto adding = [&](const JointKind& kind, bool toWorld = false) {
    return world->addJoint({.bodyA = a, .bodyB = toWorld ? BodyId{} : b.id(), .kind = kind});
  };
  EXPECT_TRUE(invalid(adding(GearJoint{.ratio = 0}), {"kind.ratio"}));
  EXPECT_TRUE(invalid(adding(GearJoint{.rack = Rack{}}), {"kind.rack.radius"}));
  EXPECT_TRUE(invalid(adding(GearJoint{}, true), {"bodyB", "two bodies"}));
  EXPECT_TRUE(invalid(adding(PulleyJoint{}, true), {"bodyB", "two bodies"}));
  EXPECT_TRUE(invalid(adding(PulleyJoint{.ratio = -1}), {"kind.ratio"}));
  EXPECT_TRUE(invalid(adding(DistanceJoint{Limits{-2, -1}}), {"kind.limits.max"}));
  EXPECT_TRUE(invalid(adding(TargetJoint{.frequency = kNan}), {"kind.frequency"}));
  EXPECT_TRUE(
      invalid(adding(WheelJoint{.motor = Motor{.targetPosition = 1.0F}}), {"targetPosition"}));
  EXPECT_TRUE(invalid(adding(planar() ? WheelJoint{.steering = 1} : WheelJoint{.axle = {0, 2, 0}}),
                      {planar() ? "kind.steering" : "kind.axle"}));
  EXPECT_EQ(world->jointCount(), 0U);

  const Joint grab = *adding(TargetJoint{}, true);
  EXPECT_TRUE(invalid(grab.setTarget({kNan, 0})));
  EXPECT_TRUE(refused(grab.setSteering(1), ErrorCode::InvalidState, {"a WheelJoint"}));
  EXPECT_TRUE(
      refused(grab.setMotor({}), ErrorCode::InvalidState, {"a SliderJoint or a WheelJoint"}));
}

TEST_P(Mechanisms, ASoftMotorSagsByItsLoadOverItsStiffness) {
  for (const float dt : kStepLengths) {
    open();
    const Motor spring{.targetPosition = 0.5F, .softness = Softness{200, 30}};
    const Joint hinge =
        join({.bodyA = add(rotor({1, 0})), .kind = HingeJoint{.motor = spring}, .anchor = Vec3{}});
    const Joint slider =
        join({.bodyA = weight(1, {5, 0}), .kind = SliderJoint{{0, 1}, {}, spring}});
    runAt(dt, 3);
    EXPECT_NEAR(hinge.position(), 0.5F - gravity() * std::cos(hinge.position()) / 200, 0.002F);
    EXPECT_NEAR(slider.position(), 0.5F - gravity() / 200, 0.002F);
    EXPECT_TRUE(world->body(hinge.desc().bodyA).sleeping());
  }
}

TEST_P(Mechanisms, ASphericalMotorGoesToItsOrientationAndHoldsUnderLoad) {
  KEEL_NEEDS(JointType::Spherical);
  for (const float dt : kStepLengths) {
    for (const float mass : {0.1F, 500.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << mass);
      open();
      const RigidBody arm = weight(mass, {1, 0});
      const Joint socket =
          join({.bodyA = arm, .kind = SphericalJoint{{1, 2, 3}}, .anchor = Vec3{}});
      for (const Quat target :
           {Quat::fromAxisAngle({1, 1, 0}, 1), Quat::fromAxisAngle({0, 1, 1}, 3)}) {
        socket.setSphericalMotor(SphericalMotor{target});
        runAt(dt, 2);
        EXPECT_LT(angleBetween(arm.rotation(), target), 0.002F);
        EXPECT_TRUE(arm.sleeping());
      }
    }
  }
}

TEST_P(Mechanisms, ASphericalMotorKeepsWithinItsCapAndItsCone) {
  KEEL_NEEDS(JointType::Spherical);
  open(kWeightless);
  const RigidBody body = add(rotor());
  const Vec3 axis = normalized(Vec3{3, 0, 1});
  const SphericalMotor motor{.targetRotation = Quat::fromAxisAngle(axis, 3), .maxEffort = 2};
  join({.bodyA = body, .kind = SphericalJoint{.coneHalfAngle = 1.0F, .motor = motor}});
  run(0.25F);
  EXPECT_THAT(body.angularVelocity(), isNear(axis / 2, 0.005F));
  run(3);
  EXPECT_NEAR(angleBetween(body.rotation(), {}), 1, 0.01F);
}

}  // namespace
}  // namespace keel::conformance
