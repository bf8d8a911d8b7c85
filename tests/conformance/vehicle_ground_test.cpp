// What vehicles stand on: slopes, edges, and ground that moves or is edited.
#include "conformance/vehicle_fixture.hpp"

namespace keel::conformance {
namespace {

class VehicleGroundTest : public VehicleTest {
 protected:
  /// Puts the car on a slope of 20 degrees, turned by `heading` from straight uphill.
  void buildOnSlope(const VehicleInput& input, float heading = 0, float drop = 0) {
    const Quat slope = Quat::fromAngle(20 * kPi / 180);
    add(fixed(box(100, 1), slope * Vec3{0, -1}).with(&BodyDesc::rotation, slope));
    build(carBody()
              .with(&BodyDesc::position, slope * Vec3{0, scenes::kCarHeight + drop})
              .with(&BodyDesc::rotation, slope * Quat::fromAxisAngle({0, 1, 0}, heading)),
          input);
  }

  static Shape slab(float halfLength, float halfHeight) {
    return planar() ? box(halfLength, halfHeight) : Box{{halfLength, halfHeight, 2}};
  }
};

KEEL_SUITE_ON(VehicleGround, VehicleGroundTest);

TEST_P(VehicleGround, StaysParkedOnASlopeAndSleeps) {
  for (const float dt : kRates) {
    for (const VehicleInput input : {VehicleInput{}, {.brake = 1}, {.handbrake = 1, .gear = 0}}) {
      for (const float heading : planar() ? std::vector{0.0F} : std::vector{0.0F, 0.8F, kPi / 2}) {
        SCOPED_TRACE(testing::Message()
                     << dt << ' ' << input.brake << input.handbrake << ' ' << heading);
        open();
        buildOnSlope(input, heading, 0.1F);
        EXPECT_TRUE(sleepsWithin(5, dt));
        EXPECT_LT(length(chassis.position()), 1);
      }
    }
  }
}

TEST_P(VehicleGround, DoesNotCreepWhileAwakeEvenWithCargo) {
  for (const float dt : kRates) {
    for (const float cargo : {1.0F, 1000.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << cargo);
      open({.sleeping = {.enabled = false}});
      buildOnSlope({.brake = 1}, planar() ? 0 : 0.8F);
      const RigidBody load =
          add(ball(chassis.pose() * Vec3{0, 0.3F}, 0.3F).with(&BodyDesc::mass, cargo));
      join({.bodyA = chassis, .bodyB = load, .kind = FixedJoint{}});
      drive(5, dt);
      const Vec3 parked = chassis.position();
      drive(10, dt);
      EXPECT_THAT(chassis.position(), isNear(parked, 2e-4F));
    }
  }
}

TEST_P(VehicleGround, RollsDownInNeutralAndClimbsUnderPower) {
  buildOnSlope({.gear = 0});
  drive(2);
  const float pull = std::sin(20 * kPi / 180) - 0.015F * std::cos(20 * kPi / 180);
  EXPECT_NEAR(car.speed(), -2 * gravity() * pull / 1.03F, 0.1F);
  car.setInput({.throttle = 1});
  drive(12);
  EXPECT_GT(car.speed(), 3);
}

TEST_P(VehicleGround, AWheelRollsOverAKerbByItsRoundness) {
  for (const float way : {1.0F, -1.0F}) {
    add(road());
    add(fixed(slab(1.5F, 0.15F), {5 * way, 0}));
    build();
    float highest = 0;
    for (int frame = 0; frame < 900 && chassis.position().x * way < 9; ++frame) {
      car.setInput({.throttle = way * std::clamp(1.5F - way * car.speed(), 0.0F, 1.0F)});
      step();
      const Vec3 hub = car.wheel(0).pose.position;
      const float beyond = std::max(std::abs(hub.x - 5 * way) - 1.5F, 0.0F);
      EXPECT_GT(std::hypot(beyond, hub.y - 0.15F), 0.33F - 0.025F) << hub.x;
      highest = std::max(highest, hub.y);
    }
    EXPECT_NEAR(highest, 0.48F, 0.02F);
    EXPECT_GT(chassis.position().x * way, 8.9F);
    open();
  }
}

// Wherever in a step the wheel meets it: a lip, a kerb, a ridge with sloping faces, or loose
// litter.
TEST_P(VehicleGround, ABumpAtSpeedDoesNotThrowIt) {
  const std::array bumps{
      fixed(slab(50, 0.03F), {50, 0}), fixed(slab(50, 0.15F), {50, 0}),
      fixed(slab(0.5F, 0.5F), {0, -0.53F}).with(&BodyDesc::rotation, Quat::fromAngle(0.35F)),
      dynamic(box(0.075F, 0.075F), {0, 0.075F, planar() ? 0 : 0.8F}).with(&BodyDesc::mass, 0.05F),
      dynamic(box(0.12F, 0.12F), {0, 0.12F, planar() ? 0 : 0.8F})};
  for (const float dt : kRates) {
    for (const Sketch& bump : bumps) {
      for (const float speed : {10.0F, 30.0F, 80.0F}) {
        float fastestRise = 0;
        float steepest = 0;
        for (int phase = 0; phase < 6; ++phase) {
          open();
          add(road());
          add(bump);
          build(carBody({-3 - speed * dt * (2 + static_cast<float>(phase) / 6), 0})
                    .moving({speed, 0}));
          for (float time = 0; time < 0.8F; time += dt) {
            ASSERT_TRUE(world->step(dt));
            fastestRise = std::max(fastestRise, chassis.linearVelocity().y);
            steepest = std::max(steepest, tilt());
          }
        }
        SCOPED_TRACE(testing::Message() << dt << ' ' << &bump - bumps.data() << ' ' << speed);
        EXPECT_LT(fastestRise, 2);
        EXPECT_LT(steepest, 0.2F);
      }
    }
  }
}

TEST_P(VehicleGround, TracksTurnOnTheSpotOnASlope) {
  KEEL_NEEDS(Dimension::Three);
  open({.gravity = Quat::fromAngle(0.1F) * Vec3{0, -9.81F}});
  add(road());
  build(carBody({}, 1, 30'000), [](VehicleDesc& desc) {
    desc.tracked = true;
    desc.input.steering = 1;
  });
  drive(5);
  EXPECT_LT(chassis.angularVelocity().y, -0.3F);
  // Tracks that skid do creep downhill, but rolling freely it would go 12 m.
  EXPECT_LT(length(chassis.position() - Vec3{0, scenes::kCarHeight}), 2);
}

TEST_P(VehicleGround, SleepsOnASlopeWithSubStepsAndFarFromTheOrigin) {
  for (const int parts : {1, 4}) {
    for (const float x : {0.0F, 900.0F, 8000.0F}) {
      SCOPED_TRACE(testing::Message() << parts << ' ' << x);
      open({.subSteps = parts});
      const Quat slope = Quat::fromAngle(20 * kPi / 180);
      add(fixed(box(100, 1), Vec3{x, 0} + slope * Vec3{0, -1}).with(&BodyDesc::rotation, slope));
      build(carBody()
                .with(&BodyDesc::position, Vec3{x, 0} + slope * Vec3{0, 0.7F})
                .with(&BodyDesc::rotation, slope));
      EXPECT_TRUE(sleepsWithin(5));
    }
  }
}

TEST_P(VehicleGround, AWheelSpansAGapThatARayWouldFallInto) {
  for (const float x : {-1.3F, 1.3F}) {
    for (const float side : {-0.6F, 0.6F}) add(fixed(slab(0.5F, 0.1F), {x + side, -0.1F}));
  }
  build();
  EXPECT_TRUE(sleepsWithin(8));
  EXPECT_NEAR(car.wheel(0).pose.position.y, std::sqrt(0.33F * 0.33F - 0.1F * 0.1F), 0.003F);
}

TEST_P(VehicleGround, CrossesRollingTerrainAtAnySpeed) {
  KEEL_NEEDS(planar() ? ShapeType::Polyline : ShapeType::HeightField);
  const auto heightAt = [](float x) { return 0.5F * std::sin(x / 6) * std::sin(x / 17); };
  for (const float speed : {5.0F, 25.0F}) {
    open();
    std::vector<Vec3> points;
    std::vector<float> heights(3 * 401);
    for (std::size_t at = 0; at <= 400; ++at) {
      points.push_back({static_cast<float>(at) - 200, heightAt(static_cast<float>(at))});
      heights[at] = heights[at + 401] = heights[at + 802] = points.back().y;
    }
    add(fixed(planar() ? Shape(Polyline{points})
                       : Shape(HeightField{401, 3, heights, {400, 1, 20}})));
    build(carBody({-195, 0.2F}).moving({speed, 0}));
    for (int second = 0; second < 12; ++second) {
      cruise(speed, 0, 1);
      EXPECT_NEAR(chassis.position().y - heightAt(chassis.position().x + 200), scenes::kCarHeight,
                  0.3F);
    }
    EXPECT_NEAR(car.speed(), speed, 1);
  }
}

TEST_P(VehicleGround, ReportsWhatEachWheelStandsOn) {
  const Material tarmac = *world->addMaterial({.name = "tarmac", .friction = 1});
  const RigidBody ground =
      add(fixed(box(50, 1), {50, -1}).with(&ColliderDesc::material, tarmac.id()));
  build(carBody().with(&BodyDesc::centerOfMass, Vec3{1.3F, 0}), VehicleInput{.throttle = 0.1F});
  step(3);
  const WheelState front = car.wheel(0);
  ASSERT_TRUE(front.contact);
  EXPECT_EQ(front.contact->ground.body, ground.id());
  EXPECT_EQ(front.contact->material, tarmac.id());
  EXPECT_THAT(front.contact->point, isNear({1.3F, 0, planar() ? 0 : -0.8F}, 0.005F));
  EXPECT_THAT(front.contact->normal, isNear({0, 1}));
  EXPECT_THAT((chassis.pose() * front.localPose).position, isNear(front.pose.position));
  EXPECT_LT((front.localPose.rotation * Vec3{1, 0}).y, 0);  // its front has turned down
  EXPECT_FALSE(car.wheel(2).contact);
  EXPECT_EQ(car.wheel(2).load, 0);
  EXPECT_NEAR(car.wheel(2).compression, -0.165F, kRounding);
}

TEST_P(VehicleGround, RidesALiftATurntableAndAConveyor) {
  for (const BodyType type : {BodyType::KinematicVelocity, BodyType::KinematicPosition}) {
    open();
    const RigidBody deck = add(fixed(box(10, 0.5F), {0, -0.5F}).as(type));
    build();
    ASSERT_TRUE(sleepsWithin(2));
    for (int frame = 0; frame < 360; ++frame) {
      const float pace = std::min(static_cast<float>(frame) / 120, 1.0F);
      const Vec3 velocity = Vec3{4, 2} * pace;
      const Vec3 spin{0, planar() ? 0 : pace / 2};
      if (type == BodyType::KinematicVelocity) {
        deck.setLinearVelocity(velocity);
        deck.setAngularVelocity(spin);
      } else {
        deck.setKinematicTarget({deck.position() + velocity * kDt,
                                 Quat::fromAxisAngle({0, 1, 0}, spin.y * kDt) * deck.rotation()});
      }
      step();
    }
    const Pose aboard = inverse(deck.pose()) * chassis.pose();
    EXPECT_THAT(aboard.position, isNear({0, 0.5F + scenes::kCarHeight}, 0.02F));
    EXPECT_LT(angleBetween(aboard.rotation, {}), 0.01F);
    EXPECT_NEAR(car.speed(), 0, 0.01F);
  }

  KEEL_NEEDS(Feature::SurfaceVelocity);
  open();
  add(road().with(&ColliderDesc::surfaceVelocity, {0.02F, 0}));
  build();
  drive(5);
  EXPECT_NEAR(chassis.position().x, 0.1F, 0.005F);
}

TEST_P(VehicleGround, PushesBackWhatItDrivesOn) {
  for (const float mass : {50.0F, 1400.0F, 1e5F}) {
    SCOPED_TRACE(mass);
    open();
    add(road().with(&BodyDesc::position, {0, -5.4F}).frictionless());
    const RigidBody raft = add(dynamic(slab(30, 0.2F), {0, -0.2F})
                                   .with(&BodyDesc::mass, mass)
                                   .plus({.shape = round(0.01F)}));
    const Material ice = *world->addMaterial({.friction = 1, .frictionCombine = Combine::Minimum});
    ColliderDesc top = colliderOf(raft).desc();
    top.material = ice;
    colliderOf(raft).update(top);
    build(carBody(), VehicleInput{.throttle = 0.5F});
    drive(1);
    EXPECT_GT(car.speed(), 2);
    EXPECT_NEAR(kMass * chassis.linearVelocity().x, -mass * raft.linearVelocity().x, 30);
    EXPECT_NEAR(chassis.position().y, scenes::kCarHeight, 0.03F);
  }
}

TEST_P(VehicleGround, WeighsOnAScaleAndSleepsWithIt) {
  KEEL_NEEDS(JointType::Slider, JointType::Rope, Feature::JointReactions);
  for (const float dt : kRates) {
    SCOPED_TRACE(dt);
    open();
    const RigidBody pan = add(dynamic(slab(3, 0.1F), {0, -0.1F}).with(&BodyDesc::mass, 10.0F));
    const Joint scale = join({.bodyA = pan, .kind = FixedJoint{}});
    build();
    EXPECT_TRUE(sleepsWithin(3, dt));
    EXPECT_TRUE(pan.sleeping());
    EXPECT_NEAR(scale.reaction().force.y, (kMass + 10) * gravity(), 50);
    world->removeJoint(scale);
    drive(0.5F, dt);
    EXPECT_LT(chassis.position().y, 0);
  }
}

TEST_P(VehicleGround, SleepsWithOneAxleOnALooseBoard) {
  for (const float dt : kRates) {
    for (const float mass : {0.5F, 20.0F}) {
      for (const float thickness : {0.02F, 0.1F}) {
        SCOPED_TRACE(testing::Message() << dt << " s, " << mass << " kg, " << thickness << " m");
        open();
        add(road());
        const RigidBody board =
            add(dynamic(slab(1, thickness / 2), {1.5F, thickness / 2}).with(&BodyDesc::mass, mass));
        build(carBody({0, thickness}), VehicleInput{.brake = 1});
        ASSERT_TRUE(sleepsWithin(8, dt));
        drive(1, dt);
        EXPECT_TRUE(chassis.sleeping() && board.sleeping());
        EXPECT_NEAR(board.position().x, 1.5F, 0.05F);
      }
    }
  }
}

TEST_P(VehicleGround, CrossesABridgeOfLightPlanks) {
  KEEL_NEEDS(JointType::Hinge);
  for (const float dt : {1.0F / 30, kDt}) {
    SCOPED_TRACE(dt);
    open();
    for (const float x : {-20.0F, 32.0F})
      add(fixed(slab(20, 1), {x, -1}).with(&ColliderDesc::friction, 1.0F));
    BodyId last;
    for (int plank = 0; plank < 24; ++plank) {
      const float x = 0.5F * static_cast<float>(plank);
      const RigidBody next =
          add(dynamic(slab(0.22F, 0.04F), {x + 0.25F, -0.04F}).with(&BodyDesc::mass, 8.0F));
      join({.bodyA = next, .bodyB = last, .kind = HingeJoint{}, .anchor = Vec3{x, -0.04F}});
      last = next;
    }
    join({.bodyA = last, .kind = HingeJoint{}, .anchor = Vec3{12, -0.04F}});
    build(carBody({-5, 0}));
    for (int half = 0; half < 16; ++half) {
      cruise(3, 0, 0.5F, dt);
      EXPECT_NEAR(chassis.position().y, scenes::kCarHeight - 0.2F, 0.35F);
    }
    EXPECT_GT(chassis.position().x, 15);
  }
}

TEST_P(VehicleGround, DoesNotFireOffLightDebris) {
  for (const float mass : {0.001F, 0.5F}) {
    SCOPED_TRACE(mass);
    open();
    add(road());
    const RigidBody litter = add(
        dynamic(box(0.15F, 0.04F), {4, 0.04F, planar() ? 0 : 0.8F}).with(&BodyDesc::mass, mass));
    build(carBody().moving({3, 0}));
    float fastest = 0;
    float highest = 0;
    for (int frame = 0; frame < 180; ++frame) {
      cruise(3, 0, kDt / 2);
      fastest = std::max(fastest, length(litter.linearVelocity()));
      highest = std::max(highest, car.wheel(1).pose.position.y);
    }
    EXPECT_LT(fastest, 8);
    EXPECT_GT(litter.position().y, 0);
    EXPECT_GT(chassis.position().x, 7);
    EXPECT_LT(highest, 0.5F);
  }
}

TEST_P(VehicleGround, SinksARaftByItsWeight) {
  addField({.law = WaterField{}, .volume = FieldVolume{box(100, 50), {{0, -50}}}});
  const RigidBody raft = add(dynamic(box(4, 0.5F), {0, 0.4F}).with(&BodyDesc::mass, 800.0F));
  build(carBody({0, 0.9F}));
  EXPECT_TRUE(sleepsWithin(40));
  EXPECT_NEAR(0.5F - raft.position().y, 2.2F / (planar() ? 8 : 64), 0.005F);
}

TEST_P(VehicleGround, TowsATrailer) {
  KEEL_NEEDS(JointType::Hinge);
  add(road());
  const RigidBody trailer = add(carBody({-5, 0}, 1, 2000));
  world->addVehicle(
      {.chassis = trailer,
       .forward = Vec3{1, 0},
       .wheels = {{{-0.5F, -0.3F, -0.8F}, 0.33F, false}, {{-0.5F, -0.3F, 0.8F}, 0.33F, false}}});
  build(carBody(), VehicleInput{.throttle = 1});
  join({.bodyA = chassis,
        .bodyB = trailer,
        .kind = planar() ? JointKind(HingeJoint{}) : SphericalJoint{},
        .anchor = Vec3{-2.2F, 0.5F}});
  drive(6);
  EXPECT_NEAR(car.speed(), 17, 3);
  EXPECT_NEAR(world->vehicle(trailer).speed(), car.speed(), 0.1F);
  car.setInput({.brake = 1});
  EXPECT_TRUE(sleepsWithin(15));
}

TEST_P(VehicleGround, WakesWhenItsGroundIsEdited) {
  const std::vector<std::function<void(RigidBody)>> edits{
      [this](RigidBody ground) { world->removeBody(ground); },
      [](RigidBody ground) { ground.setEnabled(false); },
      [](RigidBody ground) {
        ground.teleport(Vec3{0, -50});
      },
      [](RigidBody ground) { ground.setControlMode(BodyType::Dynamic); },
      [this](RigidBody ground) { chassis.ignore(ground); },
      [this](RigidBody ground) { colliderOf(ground).setFilter({.mask = 0}); },
      [this](RigidBody /*ground*/) { world->removeVehicle(chassis); }};
  for (const auto& edit : edits) {
    SCOPED_TRACE(&edit - edits.data());
    open();
    const RigidBody floor = add(ground());
    build();
    ASSERT_TRUE(sleepsWithin(2));
    edit(floor);
    drive(0.5F);
    EXPECT_LT(chassis.position().y, 0.3F);
  }
}

TEST_P(VehicleGround, SlidesOffWhenItsSlopeTurnsToIce) {
  KEEL_NEEDS(Need::LiveProperties);
  buildOnSlope({});
  const Collider slope = world->collider(world->colliders().front());
  const Material surface = *world->addMaterial({});
  ColliderDesc desc = slope.desc();
  desc.material = surface;
  slope.update(desc);
  ASSERT_TRUE(sleepsWithin(5));
  surface.update({.friction = 0.05F});
  drive(2);
  EXPECT_LT(chassis.position().x, -3);
}

TEST_P(VehicleGround, RisesOntoGroundThatIsPutUnderIt) {
  add(road());
  build();
  ASSERT_TRUE(sleepsWithin(2));
  add(fixed(slab(5, 0.3F)));
  EXPECT_FALSE(chassis.sleeping());
  EXPECT_TRUE(sleepsWithin(4));
  EXPECT_NEAR(chassis.position().y, scenes::kCarHeight + 0.3F, 0.01F);
}

TEST_P(VehicleGround, PassesUpThroughAOneWayDeckAndLandsOnIt) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(fixed(slab(5, 0.05F), {0, 1.95F}).with(&ColliderDesc::oneWay, Vec3{0, 1}));
  add(zone({0, 2.2F}, 3));
  build(carBody().moving({0, 8}));
  drive(0.8F);
  EXPECT_NEAR(chassis.linearVelocity().y, 8 - 0.8F * gravity(), 0.02F);
  EXPECT_TRUE(sleepsWithin(4));
  EXPECT_NEAR(chassis.position().y, 2 + scenes::kCarHeight, 0.01F);
}

}  // namespace
}  // namespace keel::conformance
