// What a vehicle refuses, and its life as an object.
#include <functional>

#include "conformance/vehicle_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(VehicleChecks, VehicleTest);

TEST_P(VehicleChecks, ABadValueIsNamedAndChangesNothing) {
  add(road());
  const RigidBody spare = add(carBody({9, 0}));
  build();
  ASSERT_TRUE(sleepsWithin(2));
  using D = VehicleDesc;
  const std::vector<std::pair<const char*, std::function<void(D&)>>> faults{
      {"wheels is empty", [](D& d) { d.wheels.clear(); }},
      {"wheels[2].radius", [](D& d) { d.wheels[2].radius = 0; }},
      {"wheels[1].position.y", [](D& d) { d.wheels[1].position.y = kNan; }},
      {"wheels[0].suspension.travel", [](D& d) { d.wheels[0].suspension = {.travel = -1.0F}; }},
      {"wheels[3].tire.sidewaysCurve[1].x",
       [](D& d) {
         d.wheels[3].tire = {.sidewaysCurve = {{1, 1}, {1, 2}}};
       }},
      {"tire.forwardCurve is 0 all along",
       [](D& d) {
         d.tire.forwardCurve = {{1, 0}};
       }},
      {"engine.torqueCurve[0].y",
       [](D& d) {
         d.engine.torqueCurve = {{0, -1}};
       }},
      {"engine.idleRpm", [](D& d) { d.engine.idleRpm = 7000; }},
      {"gearbox.ratios[1]",
       [](D& d) {
         d.gearbox.ratios = {2, 3};
       }},
      {"gearbox.ratios[0]", [](D& d) { d.gearbox.ratios = {0}; }},
      {"differentials.axleLock", [](D& d) { d.differentials.axleLock = 2; }},
      {"forward",
       [](D& d) {
         d.forward = Vec3{0, -2};
       }},
      {"up", [](D& d) { d.up = Vec3{}; }},
      {"input.throttle", [](D& d) { d.input.throttle = 1.5F; }},
      {"only 6 forward gears", [](D& d) { d.input.gear = 7; }}};
  const std::uint64_t hash = world->stateHash();
  for (const auto& [words, spoil] : faults) {
    SCOPED_TRACE(words);
    VehicleDesc desc = car.desc();
    spoil(desc);
    EXPECT_TRUE(invalid(car.update(desc), {words}));
    desc.chassis = spare;
    EXPECT_TRUE(invalid(world->addVehicle(desc), {words}));
  }
  EXPECT_TRUE(invalid(car.setInput({.brake = kNan}), {"input.brake"}));
  EXPECT_TRUE(invalid(car.setInput({.gear = -2}), {"input.gear"}));
  VehicleDesc centipede = scenes::car(spare);
  centipede.wheels.resize(kMaxWheels + 1, centipede.wheels[0]);
  EXPECT_TRUE(refused(world->addVehicle(centipede), ErrorCode::LimitExceeded, {"wheels", "64"}));
  EXPECT_TRUE(car.update(car.desc()));
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(VehicleChecks, TheChassisMustBeADynamicBodyOfItsOwn) {
  build();
  EXPECT_TRUE(invalid(world->addVehicle(scenes::car(chassis)), {"already has a vehicle"}));
  EXPECT_TRUE(invalid(world->addVehicle(scenes::car(add(road()))), {"Static", "Dynamic"}));
  EXPECT_TRUE(invalid(world->addVehicle(scenes::car(*world->addCharacter({}))), {"a character"}));
  EXPECT_TRUE(refused(world->addVehicle(scenes::car({})), ErrorCode::StaleHandle, {"chassis"}));
  EXPECT_TRUE(invalid(car.update(scenes::car(add(carBody({9, 0})))), {"another body"}));
  EXPECT_EQ(world->vehicles(), std::vector{chassis.id()});
  EXPECT_EQ(world->statistics().vehicles, 1U);
}

TEST_P(VehicleChecks, GoesWithItsChassis) {
  build();
  EXPECT_EQ(car.wheel(4), WheelState{});
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"has 4 wheels"}));
  world->removeBody(chassis);
  EXPECT_FALSE(car.valid());
  EXPECT_FALSE(world->removeVehicle(car));
  EXPECT_TRUE(refused(car.setInput({}), ErrorCode::StaleHandle));
  EXPECT_EQ(car.speed(), 0);
  EXPECT_TRUE(reported(ErrorCode::StaleHandle, {"speed"}));
}

TEST_P(VehicleChecks, RestsWhileItsChassisIsNotDynamic) {
  add(road());
  build(carBody(), VehicleInput{.throttle = 1});
  chassis.setControlMode(BodyType::KinematicPosition);
  drive(1);
  EXPECT_EQ(chassis.position().x, 0);
  chassis.setControlMode(BodyType::Dynamic);
  drive(1);
  EXPECT_GT(car.speed(), 5);
}

TEST_P(VehicleChecks, FindsForwardFromItsWheelsAndFollowsItsMass) {
  add(road());
  build(carBody(), [](VehicleDesc& desc) {
    for (WheelDesc& wheel : desc.wheels) {
      if (!planar()) std::swap(wheel.position.x, wheel.position.z);
    }
  });
  EXPECT_EQ(car.desc().forward, (planar() ? Vec3{1, 0, 0} : Vec3{0, 0, 1}));
  chassis.setMass(10 * kMass);
  EXPECT_TRUE(sleepsWithin(2));
  EXPECT_NEAR(chassis.position().y, scenes::kCarHeight, 0.002F);
}

TEST_P(VehicleChecks, CanGainAndLoseWheelsAsItDrives) {
  add(road());
  build(carBody().moving({20, 0}), VehicleInput{.throttle = 0.2F});
  drive(0.5F);
  VehicleDesc desc = car.desc();
  for (const float z : {-0.8F, 0.8F}) desc.wheels.push_back({{0, -0.3F, z}, 0.33F});
  desc.gearbox.ratios = {1};
  ASSERT_TRUE(car.update(desc));
  drive(0.5F);
  EXPECT_NEAR(car.wheel(5).spin * 0.33F, 20, 1);
  EXPECT_NEAR(car.wheel(5).load, kMass * gravity() / 6, 100);
  EXPECT_EQ(car.gear(), 1);
}

}  // namespace
}  // namespace keel::conformance
