// Ground that an edit raises lifts what lies on it, and nothing else.
#include "conformance/character_fixture.hpp"
#include "keel/terrain.hpp"

namespace keel::conformance {
namespace {

class LiftingTest : public CharacterTest {
 protected:
  static constexpr std::uint32_t kSide = 21;

  void SetUp() override {
    CharacterTest::SetUp();
    KEEL_NEEDS(surface(), planar() ? ShapeType::Polyline : ShapeType::HeightField);
  }

  static std::uint32_t rows() { return planar() ? 1 : kSide; }

  // Flat, with its middle column at x = 0.
  RigidBody addGround(float cell = 1) {
    const float span = cell * (kSide - 1);
    const std::vector<float> heights(std::size_t{kSide} * rows());
    return *addTerrain(*world, {.heightField = {kSide, rows(), heights, {span, 1, span}}});
  }

  // From 3 cells left of the middle to 3 cells right of it.
  void setMiddle(RigidBody terrain, float height) {
    ASSERT_TRUE(editTerrain(*world, terrain, {7, 0, 7, rows(), {height}}));
  }

  // A floor 20 m wide, joined at its right end to a roof.
  static Shape cave(float floor, float roof) {
    if (planar()) return Polyline{{{-10, floor}, {10, floor}, {10, roof}, {-10, roof}}};
    return TriangleMesh{{{-10, floor, -10},
                         {-10, floor, 10},
                         {10, floor, 10},
                         {10, floor, -10},
                         {-10, roof, -10},
                         {-10, roof, 10},
                         {10, roof, 10},
                         {10, roof, -10}},
                        {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6}};
  }
};

KEEL_SUITE_ON(Lifting, LiftingTest);

TEST_P(Lifting, ABodyOfAnySizeRestsOnGroundThatRoseByAnyAmountAwakeOrAsleep) {
  for (const float size : {0.1F, 1.0F, 8.0F}) {
    for (const float rise : {0.05F, 0.3F, 0.6F, 2.0F, 40.0F}) {
      open();
      const RigidBody terrain = addGround(size);
      const float half = size / 2;
      const std::array bodies{add(dynamic(box(half, half), {-size, half})),
                              add(ball({size, half}, half).sleepless())};
      run(1);
      setMiddle(terrain, rise * size);
      for (int done = 0; done < 20; ++done) {
        for (const RigidBody body : bodies) {
          ASSERT_NEAR(body.position().y, rise * size + half, slop(size) + 0.01F)
              << size << " m, raised by " << rise << " of that, at step " << done;
        }
        step();
      }
    }
  }
}

TEST_P(Lifting, ACharacterStandsOnRaisedGroundAndWalksOnWhileItRises) {
  for (const float rise : {0.1F, 0.5F, 2.0F, 20.0F}) {
    open();
    const RigidBody terrain = addGround();
    const Character character = stand({-2, 0});
    for (int round = 1; round <= 10; ++round) {
      const float height = rise * static_cast<float>(round);
      setMiddle(terrain, height);
      EXPECT_TRUE(alwaysGrounded(walk(character, {2, 0}, 3)));
      ASSERT_NEAR(character.position().y, height, 2 * kSkin) << rise;
    }
    EXPECT_NEAR(character.position().x, -1, 0.01F);
  }
}

TEST_P(Lifting, AStackAndAJointedPairRiseWhole) {
  const RigidBody terrain = addGround();
  std::vector<RigidBody> bodies;
  for (const float height : {0.5F, 1.5F, 2.5F}) bodies.push_back(add(crate({-1.5F, height})));
  bodies.push_back(add(crate({1.5F, 0.5F})));
  if (missing(JointType::Fixed).empty()) {
    bodies.push_back(add(ball({1.5F, 6}, 0.1F).weightless()));
    join({.bodyA = bodies[3], .bodyB = bodies[4]});
  }
  run(1);
  std::vector<Vec3> before;
  before.reserve(bodies.size());
  for (const RigidBody body : bodies) before.push_back(body.position());
  setMiddle(terrain, 2);
  run(1);
  for (std::size_t index = 0; index < bodies.size(); ++index)
    EXPECT_THAT(bodies[index].position(), isNear(before[index] + Vec3{0, 2}, 0.03F)) << index;
}

TEST_P(Lifting, WhatIsUnderBesideOrHighAboveTheGroundStaysWhereItIs) {
  const RigidBody terrain = addGround();
  const std::array bodies{add(crate({0, -3}).weightless()), add(crate({7, 0.5F})),
                          add(crate({0, 5}).weightless())};
  const RigidBody low = add(crate({2, 1}).weightless());
  run(1);
  const std::array before{bodies[0].position(), bodies[1].position(), bodies[2].position()};
  setMiddle(terrain, 2);
  for (std::size_t index = 0; index < bodies.size(); ++index)
    EXPECT_EQ(bodies[index].position(), before[index]) << index;
  EXPECT_NEAR(low.position().y, 2.5F, slop());
  setMiddle(terrain, -1);
  EXPECT_NEAR(low.position().y, 2.5F, slop()) << "lowered ground leaves it to fall";
}

TEST_P(Lifting, OneEditMayRaiseTheGroundAndOpenAHoleInIt) {
  const RigidBody terrain = addGround();
  const std::array bodies{add(crate({-8, 0.5F})), add(crate({5, 0.5F}))};
  run(1);
  std::vector<float> heights(std::size_t{kSide} * rows(), 3);
  for (std::size_t at = 6; at < heights.size(); at += kSide) heights[at] = kHole;
  ASSERT_TRUE(editTerrain(*world, terrain, {0, 0, kSide, rows(), heights}));
  run(0.5F);
  for (const RigidBody body : bodies) EXPECT_NEAR(body.position().y, 3.5F, slop());
}

TEST_P(Lifting, AReshapedSurfaceLiftsToItsFloorAndNotOntoItsRoof) {
  const RigidBody level = add(fixed(cave(0, 4)));
  const RigidBody inside = add(crate({0, 0.5F}));
  run(1);
  colliderOf(level).setShape(cave(1.5F, 4));
  run(0.5F);
  EXPECT_NEAR(inside.position().y, 2, slop());
  colliderOf(level).setShape(cave(-1, 4));
  run(2);
  EXPECT_NEAR(inside.position().y, -0.5F, slop());
}

TEST_P(Lifting, ATeleportedTerrainLiftsBodiesAndCharacters) {
  const RigidBody terrain = addGround();
  const RigidBody body = add(crate({3, 0.5F}));
  const Character character = stand();
  run(1);
  terrain.teleport({0, 2.5F});
  EXPECT_TRUE(alwaysGrounded(walk(character, {}, 30)));
  EXPECT_NEAR(body.position().y, 3, slop());
  EXPECT_NEAR(character.position().y, 2.5F, 2 * kSkin);
}

TEST_P(Lifting, ABodyIsLiftedInWhicheverStepOfItsLandingTheGroundRises) {
  for (int steps = 0; steps < 24; ++steps) {
    open();
    const RigidBody terrain = addGround();
    const float start = 1 + 0.02F * static_cast<float>(steps);
    const RigidBody body = add(dynamic(box(0.25F, 0.25F), {0, start}).moving({0, -10}));
    step(4 + steps % 4);
    setMiddle(terrain, 1);
    step(20);
    EXPECT_GT(body.position().y, 1.2F) << steps;
  }
}

TEST_P(Lifting, GroundThatBecomesACliffBuriesNothing) {
  const RigidBody terrain = addGround();
  const RigidBody body = add(ball({0.4F, 0.2F}, 0.2F).plus({.shape = round(30), .sensor = true}));
  run(0.5F);
  ASSERT_TRUE(editTerrain(*world, terrain, {11, 0, 10, rows(), {25}}));
  EXPECT_GT(body.position().y, 0.4F * 25);
}

TEST_P(Lifting, ASmallBodyInALargeSensorRisesByLittleSteps) {
  const RigidBody terrain = addGround();
  const RigidBody body = add(zone({0, 0.02F}, 30).as(BodyType::Dynamic).plus({round(0.02F)}));
  for (int done = 1; done <= 20; ++done) {
    step();
    setMiddle(terrain, 0.025F * static_cast<float>(done));
  }
  EXPECT_NEAR(body.position().y, 0.52F, 0.01F);
}

TEST_P(Lifting, WhatIsWeldedLockedOrOnASlackRopeStays) {
  KEEL_NEEDS(JointType::Fixed, JointType::Rope, Feature::AxisLocks);
  const RigidBody terrain = addGround();
  const RigidBody pulled = add(crate({-2, 0.5F}));
  add(crate({2, 0.5F}));
  const std::array staying{add(crate({-2, 2})), add(crate({8, 0.5F})),
                           add(crate({2, 2}).with(&BodyDesc::lockTranslation, {.y = true}))};
  join({.bodyA = staying[0]});
  join({.bodyA = pulled, .bodyB = staying[1], .kind = RopeJoint{40}});
  setMiddle(terrain, 1);
  EXPECT_NEAR(pulled.position().y, 1.5F, slop());
  EXPECT_EQ(staying[0].position().y, 2);
  EXPECT_EQ(staying[1].position().y, 0.5F);
  EXPECT_EQ(staying[2].position().y, 2);
}

TEST_P(Lifting, APlatformThatIsMovedPastAnotherFloorLiftsNothingFromIt) {
  add(ground());
  const RigidBody body = add(crate({0, 0.5F}));
  for (const float parked : {-1.5F, -20.0F}) {
    add(fixed(cave(parked, 100))).teleport({0, 30});
    const Collider slab = colliderOf(add(fixed(box(5, 0.1F), {0, parked})));
    ColliderDesc moved = slab.desc();
    moved.offset.position.y = 30;
    slab.update(moved);
  }
  EXPECT_EQ(body.position().y, 0.5F);
}

TEST_P(Lifting, AWallThatIsMovedIntoABodyDoesNotPutItOnTop) {
  KEEL_NEEDS(Dimension::Two);
  const RigidBody level = add(fixed(Polyline{{{-10, 0}, {1, 0}, {1, 8}, {10, 8}}}));
  const RigidBody body = add(crate({0.49F, 0.5F}));
  run(0.5F);
  level.teleport({-0.1F, 0});
  EXPECT_NEAR(body.position().y, 0.5F, slop());
  level.teleport({-0.2F, 2});
  EXPECT_NEAR(body.position().y, 2.5F, slop());
}

TEST_P(Lifting, UpIsTheWorldsAndLengthsAreInItsUnits) {
  KEEL_NEEDS(Dimension::Two);
  open({.gravity = Vec3{0, 981}, .units = {.metersPerLength = 0.01F}});
  const RigidBody terrain = addGround(100);
  const RigidBody body = add(dynamic(box(50, 50), {0, -50}));
  run(1);
  setMiddle(terrain, -200);
  run(0.5F);
  EXPECT_NEAR(body.position().y, -250, 100 * slop());
}

}  // namespace
}  // namespace keel::conformance
