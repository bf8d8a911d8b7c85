// Bodies come to rest where they should, and gain nothing on the way.
#include <algorithm>
#include <cmath>

#include "conformance/character_fixture.hpp"
#include "conformance/vehicle_fixture.hpp"
#include "keel/triangulate.hpp"

namespace keel::conformance {
namespace {

HeightField bumps(float width) {
  HeightField field{17, 17, {}, {width, width / 60, width}};
  for (int row = 0; row < 17; ++row) {
    for (int column = 0; column < 17; ++column) {
      field.heights.push_back(std::sin(0.5F * static_cast<float>(column)) +
                              std::sin(0.4F * static_cast<float>(row)));
    }
  }
  return field;
}

KEEL_SUITE(Rest);

TEST_P(Rest, AShortCapsuleStandsOnItsEnd) {
  KEEL_NEEDS(Dimension::Three, ShapeType::Capsule);
  for (const float radius : {0.02F, 0.05F, 0.3F}) {
    for (const float halfHeight : {0.004F, 0.009F, 0.05F}) {
      open();
      add(ground());
      const float height = radius + halfHeight * std::cos(0.3F);
      Sketch leaning = dynamic(Capsule{radius, halfHeight}, {0, height + 0.05F});
      leaning.rotation = Quat::fromAngle(0.3F);
      leaning.lockRotation = {true, true, true};
      const RigidBody pill = add(leaning);
      step(30);
      EXPECT_NEAR(pill.position().y, height, 0.002F) << radius << ", " << halfHeight;
    }
  }
}

TEST_P(Rest, NoRayLeaksBetweenTheTrianglesOfTheGround) {
  KEEL_NEEDS(Dimension::Three, QueryType::Raycast, ShapeType::HeightField);
  for (const float width : {1.0F, 17.3F, 60.0F}) {
    for (const Shape& shape : {Shape(bumps(width)), Shape(triangulate(bumps(width)).value())}) {
      open();
      add(fixed(shape));
      int leaks = 0;
      for (int line = -7; line <= 7; ++line) {
        for (int along = -100; along <= 100; ++along) {
          const float x =
              width * static_cast<float>(line) / 16 * (1 + 1e-7F * static_cast<float>(along % 5));
          const float z = width * static_cast<float>(along) / 213;
          for (const Vec3 from : {Vec3{x, 50, z}, Vec3{z, 50, x}, Vec3{z, 50, z}})
            leaks += world->raycast({from, {0, -1}}) ? 0 : 1;
        }
      }
      EXPECT_EQ(leaks, 0) << width;
    }
  }
}

TEST_P(Rest, ABoxOnUnevenGroundFallsAsleep) {
  KEEL_NEEDS(Dimension::Three, Feature::Sleep, ShapeType::HeightField);
  for (const float half : {0.05F, 0.4F, 1.5F}) {
    open();
    add(fixed(bumps(40 * half)));
    for (int column = -3; column <= 3; ++column) {
      for (int row = -3; row <= 3; ++row) {
        const Vec3 place{5.1F * static_cast<float>(column), 2.5F, 4.9F * static_cast<float>(row)};
        add(dynamic(box(1.3F * half, half / 2), place * half));
      }
    }
    run(8);
    EXPECT_EQ(world->statistics().awakeBodies, 0U) << half;
  }
}

TEST_P(Rest, ASmallBoxStaysWhereItIsPutOnASlope) {
  KEEL_NEEDS(Dimension::Three, Feature::Sleep, ShapeType::HeightField);
  for (const float depth : {0.002F, 0.003F, 0.0045F}) {
    for (int turn = 0; turn < 8; ++turn) {
      open();
      const Quat tilt = Quat::fromAxisAngle({1, 0, 0.4F}, 0.09F);
      add(fixed(HeightField{2, 2, {0, 0, 0, 0}, {8, 1, 8}}).with(&BodyDesc::rotation, tilt));
      const Vec3 place = tilt * Vec3{1, 0.005F, 2};
      const RigidBody chip =
          add(dynamic(Box{{0.011F, 0.005F, depth}}, place)
                  .with(&BodyDesc::rotation,
                        tilt * Quat::fromAxisAngle({0, 1, 0}, 0.4F * static_cast<float>(turn))));
      run(2);
      EXPECT_TRUE(chip.sleeping()) << depth << ", " << turn;
      EXPECT_THAT(chip.position(), isNear(place, 0.002F)) << depth << ", " << turn;
    }
  }
}

TEST_P(Rest, AChipIsNotWorkedIntoTheGroundByACrateThatSlidesOverIt) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  const ShapeType hollow = planar() ? ShapeType::Polyline : ShapeType::HeightField;
  KEEL_NEEDS(hollow);
  for (const float dt : {kDt, 1.0F / 120}) {
    for (int trial = 0; trial < 24; ++trial) {
      open();
      add(fixed(planar() ? Shape(Polyline{{{-9, 0}, {9, 0}}})
                         : Shape(HeightField{2, 2, {0, 0, 0, 0}, {18, 1, 18}})));
      const RigidBody chip = add(dynamic(Shape(planar() ? Shape(Rectangle{{0.011F, 0.009F}})
                                                        : Shape(Box{{0.011F, 0.009F, 0.01F}})),
                                         {0, 0.02F}));
      const auto phase = static_cast<float>(trial);
      add(crate({0.1F * std::sin(phase), 0.7F + 0.02F * phase})
              .with(&BodyDesc::mass, 120.0F)
              .with(&BodyDesc::rotation, Quat::fromAngle(0.1F * std::cos(2 * phase)))
              .moving({-0.6F, -2}));
      step(static_cast<int>(1.5F / dt), dt);
      EXPECT_GT(chip.position().y, 0) << dt << ", " << trial;
    }
  }
}

TEST_P(Rest, AFlakeThatIsDroppedLiesOnItsLowestCorners) {
  KEEL_NEEDS(Dimension::Two, ShapeType::Polygon, ShapeType::Polyline, QueryType::Overlap);
  const Polygon flake{{{0.011F, 0},
                       {0.005F, 0.002F},
                       {-0.005F, 0.002F},
                       {-0.011F, 0},
                       {-0.005F, -0.002F},
                       {0.005F, -0.002F}}};
  for (const float turn : {0.0F, 0.1F, 0.3F}) {
    for (const float height : {0.05F, 0.3F, 2.0F}) {
      open();
      add(fixed(Polyline{{{-9, 0}, {9, 0}}}));
      const RigidBody body =
          add(dynamic(flake, {0, height}).with(&BodyDesc::rotation, Quat::fromAngle(turn)));
      add(crate({0, height + 0.7F}).with(&BodyDesc::mass, 100.0F));
      run(2);
      EXPECT_GT(body.position().y, 0.001F) << turn << ", " << height;
    }
  }
}

TEST_P(Rest, AHeavyLandingOnAHeapGivesNoEnergyBack) {
  KEEL_NEEDS(Need::Crates);
  for (const float dt : {1.0F / 30, kDt}) {
    for (const float mass : {1.0F, 3.0F, 8.0F, 100.0F}) {
      open();
      add(ground());
      for (const float y : {0.5F, 1.5F, 2.5F, 3.5F}) add(crate({0, y}));
      const RigidBody load = add(crate({0, 6}).with(&BodyDesc::mass, mass).moving({0, -20}));
      float fastestRise = 0;
      for (int done = 0; done < 30; ++done) {
        step(1, dt);
        fastestRise = std::max(fastestRise, load.linearVelocity().y);
      }
      EXPECT_LT(fastestRise, 4) << mass << " kg, " << dt << " s";
    }
  }
}

TEST_P(Rest, AStackThatIsDroppedWholeDoesNotJumpBackUp) {
  KEEL_NEEDS(Need::Crates);
  for (const float dt : {1.0F / 30, kDt}) {
    for (const float speed : {4.0F, 10.0F}) {
      for (const int count : {3, 6}) {
        open();
        add(ground());
        std::vector<RigidBody> stack;
        while (std::ssize(stack) < count)
          stack.push_back(
              add(crate({0, 1 + 1.02F * static_cast<float>(stack.size())}).moving({0, -speed})));
        float fastestRise = 0;
        for (int done = 0; done < 30; ++done) {
          step(1, dt);
          float rise = 0;
          for (const RigidBody body : stack)
            rise += body.linearVelocity().y / static_cast<float>(count);
          fastestRise = std::max(fastestRise, rise);
        }
        EXPECT_LT(fastestRise, 1) << count << " at " << speed << " m/s, " << dt << " s";
      }
    }
  }
}

// There are more impacts in the step than a retake may work on, so the balls must wait some out.
TEST_P(Rest, ACrowdOfFastBallsStaysInItsRoomThroughALongStepAndGainsNothing) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap, QueryType::ShapeCast);
  constexpr float kSpeed = 80;
  open(kWeightless);
  for (const Vec3 side : {Vec3{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0, 0, 1}, {0, 0, -1}}) {
    if (!planar() || side.z == 0) add(fixed(box(2, 2), side * 4));
  }
  std::vector<RigidBody> balls;
  for (int row = -3; row <= 3; ++row) {
    for (int column = -3; column <= 3; ++column) {
      const Vec3 place{0.5F * static_cast<float>(column), 0.5F * static_cast<float>(row)};
      const Vec3 velocity = Quat::fromAngle(static_cast<float>(balls.size())) * Vec3{kSpeed};
      balls.push_back(
          add(ball(place, 0.15F).with(&ColliderDesc::restitution, 0.9F).moving(velocity)));
    }
  }
  step(2, 2);
  float squares = 0;
  for (const RigidBody body : balls) {
    const Vec3 at = body.position();
    EXPECT_LT(std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}), 2);
    squares += lengthSquared(body.linearVelocity());
  }
  EXPECT_LT(squares, kSpeed * kSpeed * static_cast<float>(balls.size()));
}

KEEL_SUITE_ON(RestOfCharacters, CharacterTest);

TEST_P(RestOfCharacters, WhatLeansOnOrLiesOnOneThatStandsStillFallsAsleep) {
  KEEL_NEEDS(Feature::Sleep);
  add(ground());
  const Character walker = stand();
  const RigidBody plank = add(dynamic(box(1.2F, 0.05F), {0.85F, 1.1F})
                                  .with(&BodyDesc::rotation, Quat::fromAngle(-1.1F))
                                  .with(&ColliderDesc::friction, 1.0F));
  const RigidBody hat = add(dynamic(box(0.2F, 0.05F), {0, kHeight + 0.1F}));
  walk(walker, {}, ticksIn(6));
  EXPECT_TRUE(plank.sleeping());
  EXPECT_TRUE(hat.sleeping());
}

TEST_P(RestOfCharacters, ALoadThatNudgesOneToAndFroFallsAsleep) {
  KEEL_NEEDS(Feature::Sleep);
  for (const float mass : {30.0F, 150.0F, 600.0F}) {
    for (const float lean : {-1.2F, -1.35F}) {
      open();
      add(ground().with(&ColliderDesc::friction, 1.0F));
      const Character walker = stand();
      const RigidBody slab = add(dynamic(box(1.2F, 0.05F), {0.75F, 1.2F})
                                     .with(&BodyDesc::mass, mass)
                                     .with(&BodyDesc::rotation, Quat::fromAngle(lean))
                                     .with(&ColliderDesc::friction, 1.0F));
      walk(walker, {}, ticksIn(10));
      EXPECT_TRUE(slab.sleeping()) << mass << " kg, " << lean;
    }
  }
}

TEST_P(RestOfCharacters, OneThatStopsBesideASleeperLetsItSleepOn) {
  KEEL_NEEDS(Feature::Sleep);
  add(ground());
  const RigidBody chest = add(crate({1.5F, 0.5F}).with(&BodyDesc::mass, 500.0F));
  const Character walker = stand();
  walk(walker, {1, 0}, ticksIn(1));
  walk(walker, {}, ticksIn(2));
  ASSERT_TRUE(chest.sleeping());
  log.wakes.clear();
  walk(walker, {}, ticksIn(2));
  EXPECT_TRUE(log.wakes.empty());
}

TEST_P(RestOfCharacters, WaterEndsAKnockback) {
  addField({.law = WaterField{}, .volume = FieldVolume{box(100, 100)}});
  for (const float speed : {0.5F, 5.0F, 20.0F}) {
    const Character swimmer = spawn({.position = {0, speed}});
    swimmer.setKnockback({speed, 0});
    for (int done = 0; done < ticksIn(3); ++done) tick(swimmer, {});
    EXPECT_EQ(swimmer.knockback(), Vec3{});
    EXPECT_NEAR(swimmer.position().x, speed / 4, speed / 20);
  }
}

// The fixture fails on a warning that the joint has parted.
TEST_P(RestOfCharacters, OneThatCatchesALightRopeHangsFromIt) {
  KEEL_NEEDS(JointType::Rope, JointType::Hinge);
  for (const float speed : {0.0F, 6.0F}) {
    open();
    BodyId above;
    for (float top = 0; top > -4; top -= 0.5F) {
      const RigidBody link =
          add(ball({0, top - 0.25F}, 0.05F).with(&ColliderDesc::filter, Filter{0, 0}));
      join({.bodyA = link, .bodyB = above, .kind = HingeJoint{}, .anchor = Vec3{0, top}});
      above = link;
    }
    const Character climber = spawn({.position = {-0.3F, -5}});
    join({.bodyA = climber,
          .bodyB = above,
          .kind = RopeJoint{0.6F},
          .anchorA = Vec3{-0.3F, -4},
          .anchorB = Vec3{0, -4}});
    walk(climber, {speed, -speed}, ticksIn(2));
    EXPECT_LT(length(climber.position() + Vec3{0, 1}), 4.7F);
  }
}

KEEL_SUITE_ON(RestOfVehicles, VehicleTest);

TEST_P(RestOfVehicles, ACarWithItsWheelsInNotchesFallsAsleep) {
  for (const float dt : kRates) {
    for (const float pitch : {0.65F, 0.9F, 1.3F}) {
      for (const float brake : {0.0F, 1.0F}) {
        open();
        const Vec3 half{pitch * 0.3536F, pitch * 0.3536F, 3};
        for (int tooth = -6; tooth <= 6; ++tooth) {
          add(fixed(planar() ? Shape(Rectangle{half}) : Shape(Box{half}),
                    {pitch * static_cast<float>(tooth), -pitch / 2})
                  .with(&BodyDesc::rotation, Quat::fromAngle(kPi / 4)));
        }
        build(carBody({pitch / 2 + 0.05F, 0}), {.brake = brake});
        EXPECT_TRUE(sleepsWithin(10, dt)) << pitch << " m, " << brake << ", " << dt << " s";
      }
    }
  }
}

TEST_P(RestOfVehicles, ACarThatIsParkedOnAPlankFallsAsleepWithIt) {
  KEEL_NEEDS(Need::Crates);
  for (const float dt : kRates) {
    for (const float mass : {5.0F, 50.0F}) {
      open();
      add(ground());
      const Vec3 half{0.4F, 0.03F, 1.5F};
      const RigidBody plank =
          add(dynamic(planar() ? Shape(Rectangle{half}) : Shape(Box{half}), {1.3F, 0.03F})
                  .with(&BodyDesc::mass, mass));
      build(carBody({0, 0.06F}), {.brake = 1});
      EXPECT_TRUE(sleepsWithin(10, dt)) << mass << " kg, " << dt << " s";
      EXPECT_TRUE(plank.sleeping()) << mass << " kg, " << dt << " s";
    }
  }
}

}  // namespace
}  // namespace keel::conformance
