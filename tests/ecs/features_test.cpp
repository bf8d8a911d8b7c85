// Vehicles, water and the joints that are measured or placed, through the EnTT binding.
#include "../../scenes/car.hpp"
#include "ecs/binding_fixture.hpp"

namespace keel::conformance {
namespace {

class FeatureBindingTest : public BindingTest {
 protected:
  entity spawnCar(Vec3 place = {}) {
    const entity made = spawn(scenes::carBody(GetParam().dimension, place));
    registry.emplace<ecs::Vehicle>(made, scenes::car({}));
    return made;
  }
};

KEEL_SUITE_ON(EcsFeatures, FeatureBindingTest);

TEST_P(EcsFeatures, AVehicleFollowsItsComponentAndItsBody) {
  add(ground());
  const entity car = spawnCar();
  tick(60);
  EXPECT_NEAR(at(car).y, scenes::kCarHeight, 0.005F);
  registry.patch<ecs::Vehicle>(car, [](ecs::Vehicle& vehicle) { vehicle.desc.input.throttle = 1; });
  tick(60);
  EXPECT_GT(at(car).x, 2);

  const BodyDesc body = registry.get<ecs::Body>(car).desc;
  registry.remove<ecs::Body>(car);
  tick();
  EXPECT_TRUE(world->vehicles().empty());
  registry.emplace<ecs::Body>(car, body);
  tick();
  EXPECT_EQ(binding->vehicle(car).input().throttle, 1);
  registry.remove<ecs::Vehicle>(car);
  tick();
  EXPECT_TRUE(world->vehicles().empty());
  EXPECT_TRUE(binding->body(car).valid());
}

TEST_P(EcsFeatures, VehiclesComeBackWithARestore) {
  for (const Entities entities : {Entities::FollowWorld, Entities::RolledBack}) {
    registry.clear();
    reopen({});
    add(ground());
    const std::array cars{spawnCar(), spawnCar({6, 0}), spawnCar({12, 0})};
    const entity plain = spawn(ball({-9, 1}));
    binding->sync();
    binding->vehicle(cars[0]).setInput({.throttle = 1});
    tick(5);
    const Saved saved = save();

    registry.patch<ecs::Vehicle>(cars[0],
                                 [](ecs::Vehicle& vehicle) { vehicle.desc.tracked = true; });
    registry.remove<ecs::Vehicle>(cars[1]);
    registry.destroy(cars[2]);
    registry.emplace<ecs::Vehicle>(plain, scenes::car({}));
    tick(5);
    restore(saved, entities);
    for (const entity car : cars) {
      EXPECT_FALSE(registry.get<ecs::Vehicle>(car).desc.tracked);
      EXPECT_TRUE(binding->vehicle(car).valid());
    }
    EXPECT_FALSE(registry.all_of<ecs::Vehicle>(plain));
    EXPECT_EQ(binding->vehicle(cars[0]).input().throttle, 1);
  }
}

TEST_P(EcsFeatures, APulleyKeepsItsLengthAndItsPlaceThroughPatchesAndShifts) {
  const entity a = spawn(ball({-1, 0}));
  const entity rope = tie(a, spawn(ball({1, 0})), {.kind = PulleyJoint{{-1, 5}, {1, 5}}});
  tick();
  binding->body(a).setLinearVelocity({0, 3});
  tick(5);
  world->shiftOrigin({100, 0});
  binding->followOrigin();
  registry.patch<ecs::Joint>(rope, [](ecs::Joint& joint) { joint.desc.breakForce = 1e6F; });
  tick();
  EXPECT_EQ(binding->joint(rope).desc().kind, (PulleyJoint{{-101, 5}, {-99, 5}, 1, 10.0F}));
}

TEST_P(EcsFeatures, WaterNamesTheEntityThatFallsIn) {
  addField({.law = WaterField{}, .volume = FieldVolume{box(9, 5), {{0, -5}}}});
  const entity diver = spawn(ball({0, 1}));
  std::vector<entity> wet;
  const Subscription splash = binding->on<WaterEnter>(
      [&](const WaterEnter& event) { wet.push_back(ecs::entityOf(event.userData)); });
  tick(25);
  EXPECT_EQ(wet, std::vector{diver});
}

}  // namespace
}  // namespace keel::conformance
