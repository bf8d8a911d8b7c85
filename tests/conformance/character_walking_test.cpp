// Characters on a level that stands still: floors, walls, slopes, stairs and ceilings.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class WalkingTest : public CharacterTest {
 protected:
  // Five, from x = 1, each 0.2 high and 0.4 deep, and then a landing.
  void addStairs(bool hollow) {
    std::vector<Vec3> profile{{-5, 0}};
    for (int stair = 0; stair < 5; ++stair) {
      const Vec3 foot = Vec3{1, 0} + Vec3{0.4F, 0.2F} * static_cast<float>(stair);
      profile.insert(profile.end(), {foot, foot + Vec3{0, 0.2F}});
      if (!hollow) add(block(foot, {50, foot.y + 0.2F}));
    }
    profile.push_back({50, 1});
    add(hollow ? sheet(profile) : ground());
  }

  void expectClimbsStairs(bool hollow, float speed, const CharacterDesc& desc = {}) {
    SCOPED_TRACE(testing::Message() << speed << " m/s");
    open();
    addStairs(hollow);
    const Character hero = stand({}, desc);
    const auto path = walk(hero, {speed, 0}, static_cast<int>(4 / speed / kDt));
    EXPECT_NEAR(hero.position().y, 1 + kSkin, kPlace);
    EXPECT_TRUE(alwaysGrounded(path));
    float x = 0;
    for (const MoveResult& moved : path) {
      EXPECT_GE(moved.position.x - x, 0.9F * speed * kDt) << "at " << x;
      EXPECT_THAT(moved.velocity, isNear({speed, 0})) << "at " << x;
      x = moved.position.x;
    }
  }

  bool getsOnto(float height, float speed, const CharacterDesc& desc = {}) {
    open();
    add(ground());
    add(block({1, 0}, {50, height}));
    const Character hero = stand({0.5F, 0}, desc);
    walk(hero, {speed, 0}, static_cast<int>(1.5F / speed / kDt));
    return hero.position().x > 1;
  }
};

KEEL_SUITE_ON(Walking, WalkingTest);

TEST_P(Walking, ItFallsAndStandsASkinAboveTheGround) {
  const RigidBody floor = add(ground().with(&BodyDesc::userData, 7));
  const Character hero = spawn({.position = {1, 2}});
  EXPECT_FALSE(hero.grounded());
  EXPECT_FALSE(walk(hero, {}, 60).front().grounded);

  const MoveResult moved = tick(hero, {0, -1});
  EXPECT_THAT(moved.position, isNear({1, kSkin}, kPlace));
  EXPECT_EQ(moved.velocity, Vec3{});
  ASSERT_TRUE(moved.grounded);
  EXPECT_EQ(moved.ground.on, (Party{floor, colliderOf(floor), 7}));
  EXPECT_THAT(moved.ground.point, isNear({1, 0}));
  EXPECT_THAT(moved.ground.normal, isNear({0, 1}));
  EXPECT_EQ(hero.ground(), moved.ground);
  EXPECT_EQ(hero.body().position(), moved.position);
}

TEST_P(Walking, AWallStopsItASkinAwayAndIsReportedOnce) {
  const RigidBody floor = add(ground());
  const RigidBody barrier = add(wall(1));
  const Character hero = stand();
  const MoveResult moved = move(hero, {60, -1});
  EXPECT_THAT(moved.position, isNear({1 - kRadius - kSkin, kSkin}, kPlace));
  EXPECT_THAT(moved.velocity, isNear({}));
  ASSERT_EQ(moved.hits.size(), 2U);
  EXPECT_EQ(moved.hits[0].target.body, floor.id());
  EXPECT_EQ(moved.hits[1].target.body, barrier.id());
  EXPECT_THAT(moved.hits[1].normal, isNear({-1, 0}));
  EXPECT_NEAR(moved.hits[1].distance, moved.position.x, kPlace);
}

TEST_P(Walking, NoSpeedTakesItThroughAThinWall) {
  add(ground());
  add(wall(40, 0.005F));
  const Character hero = stand();
  EXPECT_NEAR(tick(hero, {1e5F, 0}).position.x, 40 - kRadius - kSkin, kPlace);
}

TEST_P(Walking, ItSlidesAlongAWallAtAnyAngle) {
  KEEL_NEEDS(Dimension::Three);
  add(ground());
  add(wall(kRadius + kSkin));
  for (const float across : {0.05F, 0.5F, 3.0F}) {
    const Character hero = stand();
    for (const MoveResult& moved : walk(hero, {across, 0, 3}, 60)) {
      EXPECT_NEAR(moved.position.x, 0, kPlace);
      EXPECT_THAT(moved.velocity, isNear({0, 0, 3}, 0.01F));
    }
    EXPECT_NEAR(hero.position().z, 3, kPlace);
    world->removeBody(hero);
  }
}

TEST_P(Walking, ItComesToRestInAnAcuteCorner) {
  KEEL_NEEDS(Dimension::Three);
  for (const float half : {degrees(5), degrees(15), degrees(40)}) {
    open();
    add(ground());
    for (const float side : {-1.0F, 1.0F}) {
      const Quat turn = Quat::fromAxisAngle({0, 1}, side * half);
      add(fixed(Box{{10, 3, 0.5F}}, turn * Vec3{0, 0, side / 2}).with(&BodyDesc::rotation, turn));
    }
    const Character hero = stand({-6, 0});
    walk(hero, {3, 0, 0.2F}, 150);
    const Vec3 rest = hero.position();

    // The wedge magnifies an error in a gap by 1 / sin(half).
    EXPECT_THAT(rest, isNear({-(kRadius + kSkin) / std::sin(half), kSkin}, 0.01F));
    for (const MoveResult& moved : walk(hero, {3, 0, 0.2F}, 60)) {
      EXPECT_THAT(moved.position, isNear(rest, 1e-4F));
      EXPECT_THAT(moved.velocity, isNear({}, 0.01F));
    }
  }
}

TEST_P(Walking, ItComesToRestInACreaseOfSteepSlopes) {
  add(slope(degrees(60)));
  add(slope(degrees(-60)));
  const Character hero = spawn({.position = {0.5F, 2}});
  walk(hero, {}, 240);
  const Vec3 rest = hero.position();
  EXPECT_THAT(rest, isNear({0, 2 * (kRadius + kSkin) - kRadius}, 2 * kPlace));
  for (const MoveResult& moved : walk(hero, {}, 30)) {
    EXPECT_THAT(moved.position, isNear(rest, 1e-4F));
    EXPECT_THAT(moved.velocity, isNear({}));
  }
}

TEST_P(Walking, ItDoesNotDriftOnAGentleSlope) {
  add(slope(degrees(20)));
  const Character hero = stand();
  const Vec3 start = hero.position();
  EXPECT_NEAR(start.x, 0, 1e-4F);
  for (int count = 0; count < 180; ++count) ASSERT_TRUE(tick(hero, {0, -2}).grounded);
  EXPECT_EQ(hero.position(), start);
  EXPECT_TRUE(world->movedBodies().empty());
}

TEST_P(Walking, ItCannotClimbASteepSlope) {
  for (const float angle : {46.0F, 60.0F, 85.0F}) {
    for (const float along : {0.0F, planar() ? 0.0F : 20.0F}) {
      open();
      add(ground());
      add(slope(degrees(angle), {1, 0}));
      const Character hero = stand({0.5F, 0, -along / 4});
      for (const MoveResult& moved : walk(hero, {3, 0, along}, 30))
        EXPECT_NEAR(moved.position.y, kSkin, kPlace) << angle;
      EXPECT_TRUE(hero.grounded());
    }
  }
}

TEST_P(Walking, ItSlidesDownASteepSlopeEvenWhilePushingIntoIt) {
  add(slope(degrees(60)));
  const Character hero = spawn({.position = {0, 0.4F}});
  float height = 0.4F;
  for (const MoveResult& moved : walk(hero, {3, 0}, 60)) {
    EXPECT_FALSE(moved.grounded);
    EXPECT_LT(moved.position.y, std::exchange(height, moved.position.y));
  }
}

TEST_P(Walking, ItKeepsItsSpeedAndItsFootingOverAHill) {
  KEEL_NEEDS(surface());
  add(sheet({{-5, 0}, {1, 0}, {3, 2}, {4, 2}, {8, 0}, {50, 0}}));
  for (const float speed : {1.0F, 4.0F, 10.0F}) {
    const Character hero = stand();
    EXPECT_TRUE(alwaysGrounded(walk(hero, {speed, 0}, static_cast<int>(600 / speed)))) << speed;
    EXPECT_THAT(hero.position(), isNear({10, kSkin}, 0.01F)) << speed;
    world->removeBody(hero);
  }
}

TEST_P(Walking, ItClimbsStairsAtEverySpeedWithoutStalling) {
  for (const float speed : {0.2F, 1.0F, 4.0F, 10.0F, 40.0F}) expectClimbsStairs(false, speed);
}

TEST_P(Walking, ItClimbsTheStairsOfAMesh) {
  KEEL_NEEDS(surface());
  for (const float speed : {1.0F, 4.0F, 10.0F}) expectClimbsStairs(true, speed);
}

TEST_P(Walking, ABoxClimbsStairsToo) {
  for (const float speed : {1.0F, 10.0F})
    expectClimbsStairs(false, speed, {.shape = box(0.25F, 0.9F)});
}

TEST_P(Walking, ItClimbsUpToItsStepHeightAndNoMore) {
  for (const float speed : {0.3F, 3.0F, 15.0F}) {
    for (const float limit : {0.05F, kStep, 0.6F}) {
      SCOPED_TRACE(testing::Message() << speed << " m/s, " << limit << " m");
      EXPECT_TRUE(getsOnto(limit, speed, {.stepHeight = limit}));
      EXPECT_FALSE(getsOnto(limit + 2.1F * kSkin, speed, {.stepHeight = limit}));
    }
  }
}

TEST_P(Walking, ItClimbsAStepWhoseRiserLeansBack) {
  KEEL_NEEDS(surface());
  add(sheet({{-5, 0}, {1, 0}, {1.15F, 0.28F}, {50, 0.28F}}));
  const Character hero = stand();
  walk(hero, {0.5F, 0}, 240);
  EXPECT_NEAR(hero.position().y, 0.28F + kSkin, kPlace);
}

TEST_P(Walking, ItDoesNotClimbAStepWithNoHeadroom) {
  add(ground());
  add(block({1, 0}, {5, 0.2F}));
  add(block({-5, 1.9F}, {5, 3}));
  const Character hero = stand();
  for (const MoveResult& moved : walk(hero, {2, 0}, 60))
    EXPECT_LE(moved.position.y + kHeight, 1.9F);
  EXPECT_LT(hero.position().x, 1);
}

TEST_P(Walking, ItSnapsDownOnlyAsFarAsItMay) {
  const auto staysDown = [&](float drop, const MoveOptions& options) {
    open();
    add(block({-5, -1}, {0, 0}));
    add(block({-5, -2}, {50, -drop}));
    const Character hero = stand({-0.3F, 0}, {.shape = box(0.25F, 0.9F)});
    bool grounded = true;
    for (int count = 0; count < 20; ++count)
      grounded = tick(hero, {3, 0}, options).grounded && grounded;
    EXPECT_NEAR(hero.position().y, kSkin - (grounded ? drop : 0), kPlace);
    return grounded;
  };
  EXPECT_TRUE(staysDown(0.09F, {}));
  EXPECT_FALSE(staysDown(0.12F, {}));
  EXPECT_FALSE(staysDown(0.09F, {.snapToGround = false}));
}

TEST_P(Walking, EvenASmallJumpLeavesTheGround) {
  add(ground());
  const MoveResult moved = tick(stand(), {0, 0.2F});
  EXPECT_FALSE(moved.grounded);
  EXPECT_EQ(moved.velocity, (Vec3{0, 0.2F}));
}

TEST_P(Walking, ACeilingEndsAJump) {
  add(ground());
  add(block({-5, 2}, {5, 3}));
  const Character hero = stand();
  const MoveResult moved = tick(hero, {1, 20});
  EXPECT_THAT(moved.position, isNear({kDt, 2 - kHeight - kSkin}, kPlace));
  EXPECT_THAT(moved.velocity, isNear({1, 0}));
  EXPECT_FALSE(moved.grounded);
}

TEST_P(Walking, ItFallsAtOnceWhenItsGroundGoes) {
  const RigidBody floor = add(ground());
  const Character hero = stand();
  floor.teleport({0, -5});
  const MoveResult moved = tick(hero, {0, -6});
  EXPECT_FALSE(moved.grounded);
  EXPECT_THAT(moved.position, isNear({0, kSkin - 6 * kDt}, kPlace));
  EXPECT_EQ(moved.velocity, (Vec3{0, -6}));
}

TEST_P(Walking, ItMeetsNoSeams) {
  KEEL_NEEDS(surface());
  std::vector<Vec3> profile;
  for (int tile = -2; tile < 20; ++tile) profile.push_back({static_cast<float>(tile) / 2, 0});
  add(sheet(profile));
  for (const Vec3 corner : profile) add(block(corner + Vec3{10.5F, -1}, corner + Vec3{11, 0}));
  const Character hero = stand();
  const Vec3 velocity{3, 0, planar() ? 0 : 0.3F};
  Vec3 expected = hero.position();
  for (const MoveResult& moved : walk(hero, velocity, 360)) {
    ASSERT_THAT(moved.position, isNear(expected += velocity * kDt, kPlace));
    ASSERT_EQ(moved.velocity, velocity);
    ASSERT_TRUE(moved.grounded);
  }
}

TEST_P(Walking, ItLeavesAnOverlapBeforeItMoves) {
  add(ground());
  add(wall(1));
  const MoveResult moved = tick(spawn({.position = {0.9F, -0.2F}}), {-6, 0});
  EXPECT_THAT(moved.position, isNear({1 - kRadius - kSkin - 6 * kDt, kSkin}, kPlace));
  EXPECT_EQ(moved.velocity, (Vec3{-6, 0}));
  EXPECT_TRUE(moved.grounded);
}

TEST_P(Walking, ItRisesOutOfASeamThatItIsBuriedIn) {
  add(block({-5, -3}, {0, 0}));
  add(block({0, -3}, {5, 0}));
  EXPECT_THAT(tick(spawn({.position = {0, -0.8F}}), {}).position, isNear({0, kSkin}, kPlace));
}

TEST_P(Walking, ItPassesAGapThatIsNarrowerThanItsSkins) {
  add(ground());
  add(block({-5, kHeight + kSkin}, {5, 3}));
  const Character hero = spawn({.position = {0, kSkin / 2}});
  walk(hero, {}, 1);
  EXPECT_TRUE(alwaysGrounded(walk(hero, {2, 0}, 60)));
  EXPECT_NEAR(hero.position().x, 2, kPlace);
}

}  // namespace
}  // namespace keel::conformance
