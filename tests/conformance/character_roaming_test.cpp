// A long seeded walk in a closed room that is full of awkward things.
#include <random>

#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

constexpr float kHalfRoom = 6;
constexpr float kRoomHeight = 5;

class RoamingTest : public CharacterTest {
 protected:
  // The standard fixes an engine's output, but not a distribution's.
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() % 10'000) / 10'000;
  }
  bool oneIn(std::uint64_t count) { return random_() % count == 0; }
  Vec3 across(float size) { return {between(-size, size), 0, planar() ? 0 : between(-size, size)}; }

  // Its walls are 2 cm thick, and its floor is a rough sheet on a slab.
  void buildRoom() {
    add(block({-7, -0.32F}, {7, -0.3F}));
    add(block({-7, kRoomHeight}, {7, kRoomHeight + 0.02F}));
    for (const float side : {-1.0F, 1.0F}) {
      add(block({side * (kHalfRoom + 0.01F) - 0.01F, -1}, {side * (kHalfRoom + 0.01F) + 0.01F, 6}));
      if (!planar()) add(fixed(Box{{7, 7, 0.01F}}, {0, 0, side * (kHalfRoom + 0.01F)}));
    }
    std::vector<Vec3> profile{{-7, -0.3F}};
    while (profile.back().x < 7)
      profile.push_back({profile.back().x + between(0.1F, 1), between(-0.3F, 0.2F)});
    add(sheet(profile));

    for (int count = 0; count < (planar() ? 8 : 40); ++count) {
      const float size = between(0.1F, 0.9F);
      const Shape shape = oneIn(4)   ? round(size)
                          : oneIn(4) ? Shape(Capsule{size / 3, size})
                                     : box(size, between(0.02F, 0.6F));
      const Vec3 axis = planar() ? Vec3{0, 0, 1} : across(1) + Vec3{0, between(-1, 1)};
      const Vec3 place = across(kHalfRoom) + Vec3{0, oneIn(3) ? between(0, 4) : 0};
      add(fixed(shape, place)
              .with(&BodyDesc::rotation, Quat::fromAxisAngle(axis, oneIn(3) ? 0 : between(0, 3))));
    }
  }

  bool isClear(const Shape& shape, Vec3 feet, BodyId own = {}) {
    world->overlapShape(shape, {feet + Vec3{0, kHeight / 2}}, found_, {.ignore = own});
    return found_.empty();
  }

  Vec3 clearPlace(const Shape& shape, BodyId own = {}) {
    for (;;) {
      const Vec3 feet = across(kHalfRoom - 1) + Vec3{0, between(0.3F, 3)};
      if (isClear(shape, feet, own)) return feet;
    }
  }

  // `core` is `shape` less the millimetre that a solver's searches may be out by.
  void roam(const Shape& shape, const Shape& core, int moves) {
    buildRoom();
    const Character hero = spawn({.position = clearPlace(shape), .shape = shape});
    Vec3 heading;
    float rise = 0;
    float travel = 0;
    for (int done = 0; done < moves; ++done) {
      if (oneIn(500)) hero.teleport(clearPlace(shape, hero));
      if (oneIn(30)) heading = across(oneIn(5) ? 20 : 5);
      if (hero.grounded() && oneIn(40)) rise = between(0, 9);
      Vec3 velocity = heading + Vec3{0, rise - kG * kDt};
      if (oneIn(200)) velocity = across(500) + Vec3{0, between(-500, 500)};

      const Vec3 from = hero.position();
      const MoveResult moved = move(hero, velocity);
      if (oneIn(20)) step();
      rise = std::clamp(moved.velocity.y, -20.0F, 9.0F);
      const Vec3 feet = moved.position;
      travel += length(feet - from);
      const bool isInRoom = std::abs(feet.x) < kHalfRoom && std::abs(feet.z) < kHalfRoom &&
                            feet.y > -0.3F && feet.y + kHeight < kRoomHeight;
      ASSERT_TRUE(isInRoom && isClear(core, feet, hero))
          << "move " << done << " from " << testing::PrintToString(from) << " at "
          << testing::PrintToString(velocity) << " to " << testing::PrintToString(feet);
    }
    EXPECT_GT(travel, 0.02F * static_cast<float>(moves)) << "it must not spend its time stuck";
  }

 private:
  // GoogleTest's --gtest_shuffle tries other rooms.
  std::mt19937_64 random_{static_cast<std::uint64_t>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1)};
  std::vector<OverlapHit> found_;
};

KEEL_SUITE_ON(Roaming, RoamingTest);

TEST_P(Roaming, ACapsuleNeverEndsInsideAnythingOrOutsideTheRoom) {
  KEEL_NEEDS(surface());
  const float straight = kHeight / 2 - kRadius;
  roam(Capsule{kRadius, straight}, Capsule{kRadius - 0.001F, straight}, 100'000);
}

TEST_P(Roaming, NorDoesABox) {
  KEEL_NEEDS(surface());
  roam(box(kRadius, kHeight / 2), box(kRadius - 0.001F, kHeight / 2 - 0.001F), 20'000);
}

}  // namespace
}  // namespace keel::conformance
