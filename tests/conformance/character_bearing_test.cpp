// Which way is up for a world and for a character, and the hit boxes that turn with its facing.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class BearingTest : public CharacterTest {
 protected:
  static std::vector<Vec3> axes() {
    std::vector<Vec3> all{{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    if (!planar()) all.insert(all.end(), {{0, 0, 1}, {0, 0, -1}});
    return all;
  }

  ColliderId colliderAt(Vec3 point) {
    std::vector<OverlapHit> found;
    world->overlapShape(round(0.01F), {point}, found, {.includeSensors = true});
    return found.empty() ? ColliderId{} : found.back().target.collider;
  }
};

KEEL_SUITE_ON(Bearing, BearingTest);

TEST_P(Bearing, UpAndTheModeFollowTheGravityThatAWorldIsMadeWith) {
  for (const Vec3 up : axes()) {
    open({.gravity = up * -9 + Vec3{1, 2}});
    world->setGravity(kNoGravity);
    EXPECT_EQ(world->options().up, up);
    EXPECT_EQ(world->options().characterMode, CharacterMode::Walking);
  }
  open(kWeightless);
  EXPECT_EQ(world->options().up, (Vec3{0, 1}));
  EXPECT_EQ(world->options().characterMode,
            planar() ? CharacterMode::TopDown : CharacterMode::Walking);
  open({.up = Vec3{-3, 0}});
  EXPECT_EQ(world->options().up, (Vec3{-1, 0}));
  EXPECT_TRUE(invalid(tryCreate({.up = Vec3{1, 1}}), {"up", "along an axis"}));
  EXPECT_TRUE(invalid(tryCreate({.up = Vec3{0, 0}}), {"up"}));
}

TEST_P(Bearing, ARestoreBringsBackUpAndTheMode) {
  open({.gravity = Vec3{5, 0}, .characterMode = CharacterMode::TopDown});
  const CharacterDesc desc = spawn().desc();
  const Snapshot saved = *world->createSnapshot();
  const std::uint64_t hash = world->stateHash();
  open();
  ASSERT_TRUE(world->restoreSnapshot(saved, {.mode = Restore::Portable}));
  EXPECT_EQ(world->options().up, (Vec3{-1, 0}));
  EXPECT_EQ(world->options().characterMode, CharacterMode::TopDown);
  EXPECT_EQ(world->character(world->characters().at(0)).desc(), desc);
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(Bearing, ItWalksClimbsAndFallsOutWhicheverWayIsUp) {
  for (const Vec3 up : axes()) {
    for (const float meter : {1.0F, 16.0F}) {
      SCOPED_TRACE(testing::PrintToString(up * meter));
      const Vec3 ahead = (up.x == 0 ? Vec3{1, 0} : Vec3{0, 1}) * meter;
      const Vec3 rise = up * meter;
      const float sense = up.x + up.y + up.z;
      open({.gravity = rise * -kG,
            .units = {.metersPerLength = 1 / meter},
            .destroyBelowHeight = -37.5F * meter * sense});
      const RigidBody kept = add(dynamic(round(meter / 2), rise * -6 - ahead * 9).weightless());
      add(fixed(box(2 * meter, 2 * meter), rise * -14.5F));
      add(fixed(box(meter, meter), rise * -13.25F + ahead * 2));
      const Character hero = spawn({.position = rise * -12});
      Vec3 fall;
      const auto go = [&](float speed, int ticks) {
        for (; ticks > 0 && hero.valid(); --ticks)
          fall = up * dot(tick(hero, ahead * speed + fall - rise * (kG * kDt)).velocity, up);
      };
      go(0, 60);
      EXPECT_THAT(hero.position() / meter, isNear(up * (kSkin - 12.5F), kPlace));
      EXPECT_THAT(hero.ground().value().normal, isNear(up));
      EXPECT_TRUE(colliderAt(hero.position() + rise * 1.7F)) << "its head";
      go(2, 60);
      EXPECT_THAT(hero.position() / meter,
                  isNear(up * (kSkin - 12.25F) + ahead * 2 / meter, 2 * kSkin));
      EXPECT_THAT(log.falls, testing::IsEmpty());
      go(2, 240);
      EXPECT_THAT(log.falls, testing::ElementsAre(FellOutOfWorld{hero}));
      EXPECT_FALSE(hero.valid());
      EXPECT_TRUE(kept.valid());
    }
  }
}

TEST_P(Bearing, AListenerCanLiftItBackAboveTheKillPlane) {
  open({.destroyBelowHeight = -1});
  const Character hero = spawn();
  const Subscription respawn =
      hero.body().on<FellOutOfWorld>([&](const FellOutOfWorld&) { hero.teleport({}); });
  for (int count = 0; count < 10; ++count) tick(hero, {0, -25});
  EXPECT_EQ(log.falls.size(), 3U);
}

TEST_P(Bearing, ItWalksRoundAPlanet) {
  for (const float planet : {3.0F, 20.0F}) {
    for (const bool isBox : {false, true}) {
      open({.gravity = kNoGravity, .characterMode = CharacterMode::Walking});
      add(fixed(round(planet)));
      const Character hero =
          stand({0, planet}, isBox ? CharacterDesc{.shape = box(kRadius, 0.9F)} : CharacterDesc{});
      const float speed = planet * kPi / 3;
      for (int count = 1; count <= 360; ++count) {
        const Vec3 up = normalized(hero.position());
        hero.setUp(up);
        ASSERT_TRUE(tick(hero, Vec3{up.y, -up.x} * speed - up * (kG * kDt)).grounded)
            << planet << ' ' << count;
        ASSERT_NEAR(length(hero.position()), planet + kSkin, kSkin);
        ASSERT_THAT((hero.body().rotation() * Vec3{0, 1}), isNear(up));
      }
      EXPECT_THAT(hero.position(), isNear({0, planet}, 0.1F * planet));  // its foot rolls a little
    }
  }
}

TEST_P(Bearing, ItTurnsOntoAWallAndOntoTheCeiling) {
  add(ground());
  add(wall(1, 0.05F));
  add(block({-9, 4}, {9, 4.1F}));
  const Character hero = stand();
  walk(hero, {2, 0}, 30);
  hero.setUp({-1, 0});
  for (int count = 0; count < 30; ++count) tick(hero, {1, 2});
  EXPECT_THAT(hero.ground().value().normal, isNear({-1, 0}));
  EXPECT_THAT(hero.position(), isNear({1 - kSkin, 1 + kHeight / 2 + kSkin}, kPlace));
  hero.setUp({0, -1});
  for (int count = 0; count < 60; ++count) tick(hero, {0, 3});
  EXPECT_THAT(hero.ground().value().normal, isNear({0, -1}));
  EXPECT_NEAR(hero.position().y, 4 - kSkin, kPlace);
}

TEST_P(Bearing, HitBoxesTurnWithItsFacingAndReadBackAsAuthored) {
  for (const CharacterMode mode : {CharacterMode::Walking, CharacterMode::TopDown}) {
    open();
    const std::vector<ColliderDesc> boxes{
        {.shape = round(0.1F), .offset = {{1, 0.9F}}, .sensor = true},
        {.shape = box(0.1F, 0.1F), .offset = {{0.6F, 1.2F}}, .userData = 3}};
    const Character hero = spawn({.mode = mode, .hitBoxes = boxes});
    const ColliderId sword = colliderOf(hero.body(), 1);
    const ColliderId shield = colliderOf(hero.body(), 2);
    EXPECT_EQ(hero.desc().hitBoxes, boxes);
    EXPECT_EQ(colliderAt({0.6F, 1.2F}), shield);

    const bool isFlat = planar() && mode == CharacterMode::TopDown;
    const Vec3 side = planar() ? Vec3{0, 1} : Vec3{0, 0, 1};
    for (int turn = 0; turn < 1000; ++turn) {
      const float angle = 0.37F * static_cast<float>(turn);
      hero.setFacing(Vec3{std::cos(angle), 0} + side * std::sin(angle));
    }
    if (isFlat || !planar()) {
      hero.setFacing(side);
      EXPECT_EQ(colliderAt(Vec3{0, 0.9F} + side), sword);
    }
    hero.setFacing({-2, 0});
    EXPECT_EQ(colliderAt({-1, 0.9F}), sword);
    EXPECT_EQ(colliderAt({-0.6F, isFlat ? 0.6F : 1.2F}), shield);
    EXPECT_FALSE(colliderAt({1, 0.9F}));
    EXPECT_EQ(hero.position(), Vec3{});
    EXPECT_THAT(hero.desc().hitBoxes[1].offset.position, isNear({0.6F, 1.2F}, 1e-5F));

    const std::uint64_t hash = world->stateHash();
    hero.update(hero.desc());
    EXPECT_EQ(world->stateHash(), hash);
    CharacterDesc unarmed = hero.desc();
    unarmed.hitBoxes.pop_back();
    unarmed.facing.reset();
    hero.update(unarmed);
    EXPECT_EQ(colliderAt({1, 0.9F}), sword);
    EXPECT_FALSE(world->collider(shield).valid());
  }
}

TEST_P(Bearing, HitBoxesSenseAndAreSensedButTouchNothing) {
  add(ground());
  const Character hero =
      stand({}, {.hitBoxes = {{.shape = round(0.2F), .offset = {{1.5F, 1}}, .sensor = true}}});
  const Character foe = stand({-2.5F, 0});
  const Collider arm =
      *world->addCollider(foe.body(), {.shape = box(0.2F, 0.2F), .offset = {{1, 1}}});
  const RigidBody falling = add(ball({-1.5F, 2}, 0.1F));
  run(1);
  EXPECT_LT(falling.position().y, 0.2F);
  EXPECT_THAT(log.enters, testing::IsEmpty());
  world->removeBody(falling);

  hero.setFacing({-1, 0});
  step();
  ASSERT_EQ(log.enters.size(), 1U);
  EXPECT_EQ(log.enters[0].other.collider, arm.id());
  EXPECT_NEAR(walk(hero, {-3, 0}, 60).back().position.x, -2.5F + 2 * kRadius + kSkin, kPlace);
  EXPECT_TRUE(world->removeCollider(arm));
}

TEST_P(Bearing, BadDirectionsAndHitBoxesAreRefusedAndChangeNothing) {
  const Character hero = spawn();
  const std::uint64_t hash = world->stateHash();
  EXPECT_TRUE(invalid(hero.setUp({}), {"setUp", "up"}));
  EXPECT_TRUE(invalid(hero.setFacing({kNan, 0}), {"direction"}));
  EXPECT_TRUE(invalid(hero.setKnockback({kInfinity, 0}), {"velocity.x"}));
  const std::vector<std::pair<const char*, CharacterDesc>> descs{
      {"crushForce", {.height = 1, .crushForce = -1}},
      {"facing", {.height = 1, .facing = Vec3{0, 0}}},
      {"hitBoxes[1].shape",
       {.height = 1, .hitBoxes = {{.shape = round(1)}, {.shape = round(-1)}}}}};
  for (const auto& [words, desc] : descs) {
    EXPECT_TRUE(invalid(world->addCharacter(desc), {words}));
    EXPECT_TRUE(invalid(hero.update(desc), {words}));
  }
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(Bearing, AHitBoxThatOnlyAStaticBodyMayHaveIsRefusedAndChangesNothing) {
  KEEL_NEEDS(ShapeType::TileMap);
  const Character hero = spawn();
  const std::uint64_t hash = world->stateHash();
  EXPECT_TRUE(invalid(hero.update({.height = 1, .hitBoxes = {{TileMap{1, 1, {1}}}}}),
                      {"hitBoxes[0].shape", "static"}));
  EXPECT_EQ(world->stateHash(), hash);
}

}  // namespace
}  // namespace keel::conformance
