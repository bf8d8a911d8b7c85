// What the suites for vehicles share: a car, and a road to put it on.
#pragma once

#include <cmath>

#include "../../scenes/car.hpp"
#include "conformance/fixture.hpp"

namespace keel::conformance {

class VehicleTest : public WorldTest {
 protected:
  static constexpr std::array kRates{1.0F / 30, kDt, 1.0F / 240};
  static constexpr float kMass = 1400;

  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(QueryType::Raycast, QueryType::ShapeCast, Need::Sensors, Need::Crates,
               Feature::Sleep);
  }

  float gravity() const { return length(*world->options().gravity); }

  static Sketch road(float friction = 1) {
    return fixed(box(1500, 5), {0, -5}).with(&ColliderDesc::friction, friction);
  }

  static Sketch carBody(Vec3 place = {}, float size = 1, float mass = kMass) {
    return {scenes::carBody(GetParam().dimension, place, size, mass)};
  }

  /// Adds the body as `chassis`, and as `car` the vehicle that `edit` makes of the usual one.
  template <class Edit>
  void build(const BodyDesc& body, Edit edit, float size = 1) {
    chassis = add(body);
    VehicleDesc desc = scenes::car(chassis, size);
    edit(desc);
    car = world->addVehicle(desc).value();
  }

  void build(const BodyDesc& body = carBody(), const VehicleInput& input = {}, float size = 1) {
    build(
        body, [&input](VehicleDesc& desc) { desc.input = input; }, size);
  }

  void drive(float seconds, float dt = kDt) {
    step(static_cast<int>(std::round(seconds / dt)), dt);
  }

  /// Works the pedals to keep a speed.
  void cruise(float speed, float steering, float seconds, float dt = kDt) {
    for (float left = seconds; left > 0; left -= dt) {
      car.setInput(
          {.throttle = std::clamp((speed - car.speed()) / 2, 0.0F, 1.0F), .steering = steering});
      step(1, dt);
    }
  }

  bool sleepsWithin(float seconds, float dt = kDt) {
    for (float left = seconds; left > 0 && !chassis.sleeping(); left -= dt) step(1, dt);
    return chassis.sleeping();
  }

  float tilt() const { return std::acos(std::min((chassis.rotation() * Vec3{0, 1}).y, 1.0F)); }

  float wholeLoad() const {
    float load = 0;
    for (std::size_t wheel = 0; wheel < car.wheelCount(); ++wheel) load += car.wheel(wheel).load;
    return load;
  }

  RigidBody chassis;
  Vehicle car;
};

}  // namespace keel::conformance
