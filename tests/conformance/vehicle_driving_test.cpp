// Vehicles on a level road, against physics.
#include "conformance/vehicle_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(VehicleDriving, VehicleTest);

TEST_P(VehicleDriving, TheDefaultsDriveOffInAStraightLine) {
  for (const float dt : kRates) {
    for (const int driven : {0, 2, 4}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << driven);
      open();
      add(road(0.5F));
      build(carBody(), [driven](VehicleDesc& desc) {
        desc.input.throttle = 1;
        for (int wheel = driven; wheel < 4 && wheel < driven + 2; ++wheel)
          desc.wheels[static_cast<std::size_t>(wheel)].driven = true;
      });
      drive(10, dt);
      EXPECT_GT(chassis.position().x, 90);
      EXPECT_LT(chassis.position().x, 0.5F * gravity() * 50);
      EXPECT_NEAR(chassis.position().z, 0, 0.05F);
      EXPECT_GT(car.gear(), 1);
    }
  }
}

TEST_P(VehicleDriving, TheDefaultsSuitAnySizeAndMass) {
  for (const auto& [size, mass] :
       {std::pair(0.1F, 1.5F), {1.0F, 5.0F}, {1.0F, 1e5F}, {5.0F, 3e5F}}) {
    SCOPED_TRACE(testing::Message() << size << ' ' << mass);
    open();
    add(road());
    build(carBody({}, size, mass), VehicleInput{}, size);
    EXPECT_TRUE(sleepsWithin(3));
    EXPECT_NEAR(chassis.position().y, scenes::kCarHeight * size, 0.005F * size);
    EXPECT_NEAR(wholeLoad(), mass * gravity(), mass / 10);
    car.setInput({.throttle = 1});
    drive(5 * std::sqrt(size));
    EXPECT_NEAR(car.speed() / std::sqrt(size), 27, 5);
    EXPECT_LT(tilt(), 0.05F);
  }
}

TEST_P(VehicleDriving, StandsLevelWhereverItsCentreOfMassIs) {
  add(road());
  build(carBody().with(&BodyDesc::centerOfMass, Vec3{0.65F, 0, planar() ? 0 : 0.1F}));
  EXPECT_TRUE(sleepsWithin(2));
  EXPECT_LT(tilt(), 0.002F);
  EXPECT_NEAR(car.wheel(0).load + car.wheel(1).load, 0.75F * kMass * gravity(), 50);
}

TEST_P(VehicleDriving, BrakesInTheDistanceThatFrictionAllows) {
  for (const float dt : kRates) {
    for (const float friction : {0.1F, 0.5F, 1.2F}) {
      for (const float speed : {10.0F, 40.0F}) {
        SCOPED_TRACE(testing::Message() << dt << ' ' << friction << ' ' << speed);
        open();
        add(road(friction).with(&BodyDesc::position, {1000, -5}));
        build(carBody().moving({speed, 0}), VehicleInput{.brake = 1});
        if (friction * 100 < speed && dt < kDt) continue;  // 40 s of it would add nothing
        ASSERT_TRUE(sleepsWithin(60, dt));
        const float distance = speed * speed / (2 * friction * gravity());
        EXPECT_NEAR(chassis.position().x, distance, distance / 20);
        EXPECT_NEAR(chassis.position().z, 0, 0.05F);
      }
    }
  }
}

TEST_P(VehicleDriving, LockedWheelsSlideOnTheEndOfTheirCurve) {
  add(road());
  build(carBody().moving({20, 0}), [](VehicleDesc& desc) {
    desc.tire.forwardCurve = {{0.1F, 1}, {0.8F, 0.5F}};
    desc.aids.antiLock = false;
    desc.input.brake = 1;
  });
  drive(1);
  EXPECT_NEAR(car.wheel(0).slip, -1, 0.01F);
  EXPECT_EQ(car.wheel(0).spin, 0);
  const float speed = car.speed();
  drive(1);
  EXPECT_NEAR(speed - car.speed(), gravity() / 2, 0.1F);
}

TEST_P(VehicleDriving, TheHandbrakeLocksOnlyTheRearWheels) {
  add(road());
  build(carBody().moving({20, 0}), [](VehicleDesc& desc) {
    desc.wheels[0].driven = desc.wheels[1].driven = true;
    desc.input.handbrake = 1;
  });
  drive(0.5F);
  EXPECT_NEAR(car.wheel(0).spin * 0.33F, car.speed(), 0.3F);
  EXPECT_NEAR(car.wheel(2).slip, -1, 0.01F);
}

TEST_P(VehicleDriving, ASlowTurnFollowsTheWheelbase) {
  KEEL_NEEDS(Dimension::Three);
  for (const float dt : kRates) {
    for (const float steering : {1.0F, -0.4F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << steering);
      open();
      add(road());
      build();
      cruise(2, steering, 4, dt);
      const Vec3 rear =
          chassis.velocityAtPoint(chassis.pose() * Vec3{-scenes::kCarWheelbase / 2, 0});
      const float radius = scenes::kCarWheelbase / std::tan(0.6F * steering);
      EXPECT_NEAR(length(rear) / -chassis.angularVelocity().y, radius, std::abs(radius) / 30);
      const std::size_t inner = steering > 0 ? 1 : 0;
      EXPECT_GT(std::abs(car.wheel(inner).steering), std::abs(car.wheel(1 - inner).steering));
    }
  }
}

TEST_P(VehicleDriving, IsStableAtEightyMetresASecond) {
  for (const float dt : kRates) {
    SCOPED_TRACE(dt);
    open();
    add(road());
    build(carBody({-1400, 0}).moving({80, 0}), [](VehicleDesc& desc) {
      desc.wheels[2].driven = desc.wheels[3].driven = true;
      desc.input.throttle = 1;
    });
    drive(1, dt);
    chassis.setAngularVelocity(planar() ? Vec3{0, 0, 0.3F} : Vec3{0.3F, 0.3F, 0.3F});
    drive(8, dt);
    EXPECT_NEAR(car.speed(), 82, 4);
    EXPECT_LT(length(chassis.angularVelocity()), 0.01F);
    EXPECT_LT(tilt(), 0.02F);
  }
}

TEST_P(VehicleDriving, KeysCannotSpinOrRollIt) {
  KEEL_NEEDS(Dimension::Three);
  for (const float friction : {0.5F, 1.0F}) {
    for (const float speed : {15.0F, 40.0F, 80.0F}) {
      for (const VehicleInput pedals : {VehicleInput{.throttle = 1}, {}, {.brake = 1}}) {
        SCOPED_TRACE(testing::Message()
                     << friction << ' ' << speed << ' ' << pedals.throttle << pedals.brake);
        open();
        add(road(friction));
        build(carBody().moving({speed, 0}),
              [](VehicleDesc& desc) { desc.wheels[2].driven = desc.wheels[3].driven = true; });
        float worstSkid = 0;
        for (int frame = 0; frame < 360 && length(chassis.linearVelocity()) > 8; ++frame) {
          VehicleInput input = pedals;
          input.steering = frame >= 240 ? 0.0F : frame % 160 < 80 ? 1.0F : -1.0F;
          car.setInput(input);
          step();
          const Vec3 local = inverse(chassis.rotation()) * chassis.linearVelocity();
          worstSkid = std::max(worstSkid, std::abs(std::atan2(local.z, local.x)));
        }
        EXPECT_LT(worstSkid, 0.35F);
        EXPECT_LT(tilt(), 0.15F);
      }
    }
  }
}

TEST_P(VehicleDriving, KeysCannotRollATallOneOrSpinOneInReverse) {
  KEEL_NEEDS(Dimension::Three);
  for (const float roof : {0.8F, 1.5F, 2.5F}) {
    for (const float speed : {-16.0F, -8.0F, 10.0F, 20.0F, 40.0F}) {
      SCOPED_TRACE(testing::Message() << roof << ' ' << speed);
      open();
      add(road());
      const float middle = (roof + 0.3F) / 2;
      build(dynamic(Box{{2.2F, middle - 0.3F, 0.9F}}, {0, middle})
                .with(&BodyDesc::mass, kMass)
                .moving({speed, 0}),
            [middle](VehicleDesc& desc) {
              for (WheelDesc& wheel : desc.wheels) wheel.position.y = 0.33F - middle;
            });
      for (int frame = 0; frame < 360; ++frame) {
        car.setInput(
            {.throttle = std::copysign(0.3F, speed), .steering = frame % 180 < 90 ? 1.0F : -1.0F});
        step();
        const Vec3 local = inverse(chassis.rotation()) * chassis.linearVelocity();
        ASSERT_LT(std::abs(local.z), 0.35F * std::abs(local.x)) << frame;
        ASSERT_LT(tilt(), 0.25F) << frame;
      }
    }
  }
}

TEST_P(VehicleDriving, AShortTallOneNeitherRearsNorSomersaults) {
  for (const float height : {0.7F, 1.2F}) {
    SCOPED_TRACE(height);
    open();
    add(road(1.2F));
    build(dynamic(box(0.2F, 0.2F), {0, height}).with(&BodyDesc::mass, 240.0F),
          [height](VehicleDesc& desc) {
            desc.wheels = {{{0.7F, 0.3F - height}, 0.3F}, {{-0.7F, 0.3F - height}, 0.3F, true}};
          });
    for (int frame = 0; frame < 600; ++frame) {
      car.setInput(frame < 240 ? VehicleInput{.throttle = 1} : VehicleInput{.brake = 1});
      step();
      ASSERT_LT(tilt(), 0.35F) << frame;
    }
    EXPECT_GT(chassis.position().x, 50);
    EXPECT_NEAR(car.speed(), 0, 0.05F);
  }
}

TEST_P(VehicleDriving, CornersNearlyAsHardAsFrictionAllowsAndAntiRollBarsKeepItFlat) {
  KEEL_NEEDS(Dimension::Three);
  std::vector<float> rolls;
  for (const float bar : {0.0F, 1.0F}) {
    open();
    add(road());
    build(carBody().moving({20, 0}), [bar](VehicleDesc& desc) { desc.suspension.antiRoll = bar; });
    cruise(20, 1, 4);
    const float cornering = car.speed() * -chassis.angularVelocity().y;
    EXPECT_NEAR(cornering / gravity(), 0.85F, 0.15F);
    EXPECT_GT(car.wheel(0).load, 2 * car.wheel(1).load);
    rolls.push_back(tilt() / cornering);
  }
  EXPECT_NEAR(rolls[0] / rolls[1], 3, 0.4F);  // each bar adds twice its stiffness in roll
}

TEST_P(VehicleDriving, CornersHarderWithDownforce) {
  KEEL_NEEDS(Dimension::Three);
  add(road());
  build(carBody().moving({15, 0}), [](VehicleDesc& desc) { desc.suspension.frequency = 3.0F; });
  addField({.law = UniformField{{0, -kMass * gravity()}}});
  cruise(15, 1, 5);
  EXPECT_NEAR(car.speed() * -chassis.angularVelocity().y / gravity(), 1.7F, 0.3F);
}

TEST_P(VehicleDriving, LandsADropOfFiveMetres) {
  for (const float dt : kRates) {
    for (const float angle : {0.0F, 0.15F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << angle);
      open();
      add(road());
      build(carBody({0, 5}).with(&BodyDesc::rotation, Quat::fromAngle(angle)));
      float lowest = kInfinity;
      float bounce = 0;
      for (float time = 0; time < 5; time += dt) {
        step(1, dt);
        lowest = std::min(lowest, chassis.position().y);
        if (lowest < 1) bounce = std::max(bounce, chassis.position().y);
      }
      EXPECT_GT(lowest, scenes::kCarHeight - 0.33F / 2 - 0.02F);
      EXPECT_LT(bounce, 1.01F);
      EXPECT_TRUE(chassis.sleeping());
      EXPECT_NEAR(chassis.position().y, scenes::kCarHeight, 0.005F);
    }
  }
}

TEST_P(VehicleDriving, BouncesAtItsSuspensionsFrequency) {
  add(road());
  build(carBody({0, 0.03F}), [](VehicleDesc& desc) {
    desc.suspension = {.frequency = 1.0F, .dampingRatio = 0, .antiRoll = 0};
  });
  drive(0.5F, 1.0F / 240);
  EXPECT_NEAR(car.wheel(0).compression, 0.03F, 0.003F);
  drive(0.5F, 1.0F / 240);
  EXPECT_NEAR(car.wheel(0).compression, -0.03F, 0.004F);
}

TEST_P(VehicleDriving, TheEngineFollowsItsCurveThroughManualGears) {
  add(road());
  build(carBody(), [](VehicleDesc& desc) {
    desc.engine = {.maxTorque = 200.0F, .torqueCurve = {{0, 0.5F}}, .maxRpm = 3000};
    desc.gearbox = {.ratios = {3, 1}, .finalDrive = 4.0F};
    desc.tire.rollingResistance = 0;
    desc.input = {.throttle = 1, .gear = 1};
  });
  drive(2);
  EXPECT_NEAR(car.speed(), 2 * 100 * 12 / 0.33F / (1.03F * kMass), 0.1F);  // the wheels add 3%
  drive(4);
  EXPECT_NEAR(car.rpm(), 3000, 10);
  EXPECT_NEAR(car.speed(), 3000 * 2 * kPi / 60 / 12 * 0.33F, 0.05F);

  const float speed = car.speed();
  car.setInput({.throttle = 1, .gear = 0});
  drive(1);
  EXPECT_NEAR(car.speed(), speed, 0.02F);
  car.setInput({.throttle = 1, .gear = -1});
  drive(8);
  EXPECT_LT(car.speed(), -3);
}

TEST_P(VehicleDriving, TheThrottleBrakesAndThenReversesWithAutomaticGears) {
  add(road());
  build(carBody().moving({20, 0}), VehicleInput{.throttle = -1});
  drive(1);
  EXPECT_NEAR(car.speed(), 20 - gravity(), 0.5F);
  drive(3);
  EXPECT_EQ(car.gear(), -1);
  EXPECT_LT(car.speed(), -5);
  car.setInput({});
  EXPECT_TRUE(sleepsWithin(90));
}

TEST_P(VehicleDriving, ALockedDifferentialGetsItOffIce) {
  for (const float lock : {0.0F, 1.0F}) {
    open();
    add(fixed(box(50, 1), {-50, -1}).frictionless());
    add(fixed(box(50, 1), {50, -1}).with(&ColliderDesc::friction, 1.0F));
    build(carBody(), [lock](VehicleDesc& desc) {
      desc.differentials = {lock, lock};
      desc.aids.tractionControl = false;
      desc.input.throttle = 0.5F;
    });
    drive(0.5F);
    EXPECT_NEAR(car.wheel(2).spin / car.wheel(0).spin, lock == 1 ? 1 : 100, lock == 1 ? 0.01F : 80);
    EXPECT_EQ(car.speed() > 1.2F, lock == 1);
  }
}

TEST_P(VehicleDriving, TracksDriveAndSteerBySkidding) {
  for (const float dt : kRates) {
    SCOPED_TRACE(dt);
    open();
    add(road());
    build(carBody({}, 1, 30'000), [](VehicleDesc& desc) {
      desc.tracked = true;
      for (const float x : {-0.65F, 0.0F, 0.65F}) {
        for (const float z : {-0.8F, 0.8F}) desc.wheels.push_back({{x, -0.3F, z}, 0.33F});
      }
      desc.input.steering = 1;
    });
    drive(3, dt);
    EXPECT_THAT(chassis.position(), isNear({0, scenes::kCarHeight}, 0.1F));
    if (!planar()) {
      EXPECT_LT(chassis.angularVelocity().y, -0.4F);
      EXPECT_NEAR(car.wheel(0).spin, -car.wheel(1).spin, 0.2F);
      EXPECT_EQ(car.wheel(0).steering, 0);
    }
    car.setInput({.throttle = 1});
    drive(8, dt);
    EXPECT_NEAR(car.speed(), 19, 3);
    EXPECT_LT(length(chassis.angularVelocity()), 0.02F);
    EXPECT_EQ(car.wheel(0).spin, car.wheel(2).spin);
    cruise(10, -1, 6, dt);
    EXPECT_NEAR(car.speed(), 11, 5);
    if (!planar()) {
      EXPECT_GT(chassis.angularVelocity().y, 0.1F);
    }
  }
}

TEST_P(VehicleDriving, ATwoWheelerStandsAndLeansIntoTurns) {
  KEEL_NEEDS(Dimension::Three);
  for (const float dt : kRates) {
    SCOPED_TRACE(dt);
    open();
    add(road());
    const Sketch frame = dynamic(Box{{0.6F, 0.2F, 0.15F}}, {0, 0.7F}).with(&BodyDesc::mass, 240.0F);
    build(frame.with(&BodyDesc::rotation, Quat::fromAxisAngle({1, 0, 0}, 0.2F)),
          [](VehicleDesc& desc) {
            desc.wheels = {{{0.75F, -0.4F}, 0.3F}, {{-0.75F, -0.4F}, 0.3F, true}};
          });
    EXPECT_TRUE(sleepsWithin(4, dt));
    EXPECT_LT(tilt(), 0.005F);
    for (const auto& [speed, steering] : {std::pair(12.0F, 0.5F), {12.0F, -1.0F}, {40.0F, 1.0F}}) {
      cruise(speed, 0, 8, dt);
      EXPECT_LT(tilt(), 0.05F);
      cruise(speed, steering, 4, dt);
      const float cornering = car.speed() * -chassis.angularVelocity().y;
      EXPECT_GT(cornering * steering, 1.5F);
      EXPECT_NEAR(std::asin(-(chassis.rotation() * Vec3{0, 0, 1}).y),
                  std::atan(cornering / gravity()), 0.05F);
    }

    VehicleDesc riderless = car.desc();
    riderless.balances = false;
    riderless.input = {.brake = 1};
    car.update(riderless);
    chassis.applyImpulse({0, 0, 10});
    drive(8, dt);
    EXPECT_GT(tilt(), 1);
  }
}

TEST_P(VehicleDriving, SpeaksTheWorldsUnitsAndItsUp) {
  open({.gravity = Vec3{0, 981}, .units = {.metersPerLength = 0.01F}});
  add(fixed(box(50'000, 100), {0, 100}));
  build(
      carBody({}, 100).with(&BodyDesc::position, {0, -63}),
      [](VehicleDesc& desc) {
        for (WheelDesc& wheel : desc.wheels) wheel.position.y = -wheel.position.y;
        desc.input.throttle = 1;
      },
      100);
  drive(2);
  EXPECT_NEAR(car.speed(), 981, 60);
  EXPECT_NEAR(chassis.linearVelocity().x, car.speed(), 1);
  EXPECT_NEAR(wholeLoad(), kMass * 981, kMass * 20);
  EXPECT_NEAR(car.wheel(0).pose.position.y, -33, 0.5F);
  EXPECT_NEAR(car.wheel(0).contact->point.y, 0, 0.5F);
}

}  // namespace
}  // namespace keel::conformance
