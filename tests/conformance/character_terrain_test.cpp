// Kerbs, steps and slopes, at every angle, speed and rate, for capsules and boxes.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class FootingTest : public CharacterTest {
 protected:
  // Calls `test` with a description of each shape, at each rate, in a new world.
  template <class Test>
  void forEachShapeAndRate(Test test) {
    for (const bool isBox : {false, true}) {
      for (const float rate : {30.0F, 60.0F, 144.0F, 240.0F}) {
        SCOPED_TRACE(testing::Message()
                     << (isBox ? "a box" : "a capsule") << " at " << rate << " Hz");
        tickSeconds = 1 / rate;
        open();
        test(isBox ? CharacterDesc{.shape = box(kRadius, kHeight / 2)} : CharacterDesc{});
      }
    }
  }

  // Walks without stepping the world, which stands still. Returns the ticks spent in the air.
  int stroll(Character hero, Vec3 velocity, float seconds) {
    int airborne = 0;
    for (int left = ticksIn(seconds); left > 0; --left) {
      velocity.y -= kG * tickSeconds;
      const MoveResult moved = move(hero, velocity);
      velocity.y = moved.velocity.y;
      airborne += moved.grounded ? 0 : 1;
    }
    return airborne;
  }
};

KEEL_SUITE_ON(Footing, FootingTest);

TEST_P(Footing, ItClimbsAKerbThatItMeetsAtAnyAngle) {
  KEEL_NEEDS(Dimension::Three);
  for (const float height : {0.05F, 0.15F, 0.28F}) {
    forEachShapeAndRate([&](const CharacterDesc& desc) {
      add(fixed(Box{{50, 0.5F, 200}}, {0, -0.5F}));
      add(fixed(Box{{5, height / 2, 200}}, {5, height / 2}));
      for (const float angle : {1.0F, 2.0F, 4.0F, 8.0F, 20.0F, 60.0F}) {
        for (const float speed : {1.0F, 3.0F, 8.0F}) {
          const Character hero = stand({-0.35F, 0, -20}, desc);
          const Vec3 velocity = Vec3{std::sin(degrees(angle)), 0, std::cos(degrees(angle))} * speed;
          const float seconds = 0.45F / velocity.x;
          EXPECT_EQ(stroll(hero, velocity, seconds), 0) << height << ' ' << angle << ' ' << speed;
          EXPECT_NEAR(hero.position().y, height + kSkin, kPlace)
              << height << ' ' << angle << ' ' << speed;
          EXPECT_GT(hero.position().x, 0.02F) << height << ' ' << angle << ' ' << speed;
          world->removeBody(hero);
        }
      }
    });
  }
}

TEST_P(Footing, ItClimbsAStepHeadOnAtAnySpeed) {
  for (const float height : {0.02F, 0.1F, 0.2F, 0.25F, 0.3F}) {
    forEachShapeAndRate([&](const CharacterDesc& desc) {
      add(ground());
      add(block({0, 0}, {50, height}));
      for (const float speed : {0.05F, 0.25F, 1.0F, 6.0F}) {
        const Character hero = stand({-0.35F, 0}, desc);
        EXPECT_EQ(stroll(hero, {speed, 0}, 0.8F / speed), 0) << height << ' ' << speed;

        // A step may bring it forward by two skins, and the time is rounded to ticks.
        EXPECT_THAT(hero.position(),
                    isNear({0.45F, height + kSkin}, 3 * kSkin + speed * tickSeconds))
            << height << ' ' << speed;
        world->removeBody(hero);
      }
    });
  }
}

TEST_P(Footing, ItClimbsAKerbAtTheTopOfARampButNotAWall) {
  for (const float angle : {10.0F, 30.0F, 44.0F}) {
    for (const float height : {0.15F, 0.28F, 0.36F}) {
      forEachShapeAndRate([&](const CharacterDesc& desc) {
        add(slope(degrees(angle)));
        add(block({0, -1}, {50, height}));
        for (const float speed : {0.25F, 3.0F, 8.0F}) {
          const Character hero = stand({-1, 0.4F - std::tan(degrees(angle))}, desc);
          stroll(hero, {}, 0.5F);
          stroll(hero, {speed, 0}, 1.1F / speed);
          EXPECT_EQ(hero.position().x > 0, height < kStep)
              << angle << ' ' << height << ' ' << speed;
          world->removeBody(hero);
        }
      });
    }
  }
}

TEST_P(Footing, ItStaysOnTheGroundOverACrestAndThroughADip) {
  KEEL_NEEDS(surface());
  for (const float angle : {15.0F, 30.0F, 45.0F}) {
    for (const bool hollow : {false, true}) {
      forEachShapeAndRate([&](const CharacterDesc& desc) {
        const float drop = 3 * std::tan(degrees(angle));
        if (hollow) {
          add(sheet({{-5, 0}, {0, 0}, {3, -drop}, {20, -drop}}));
        } else {
          const float half = std::hypot(3.0F, drop) / 2;
          add(block({-5, -1}, {0, 0}));
          add(slope(degrees(-angle), {1.5F, -drop / 2}, half));
          add(block({-5, -drop - 1}, {20, -drop}));
        }
        for (const float speed : {1.0F, 7.5F, 15.0F}) {
          const Character hero = stand({-1, 0}, desc);
          EXPECT_EQ(stroll(hero, {speed, 0}, 5 / speed), 0)
              << angle << ' ' << hollow << ' ' << speed;
          EXPECT_EQ(stroll(hero, {-speed, 0}, 5 / speed), 0)
              << angle << ' ' << hollow << ' ' << -speed;
          EXPECT_THAT(hero.position(), isNear({-1, kSkin}, 5 * kSkin))
              << angle << ' ' << hollow << ' ' << speed;
          world->removeBody(hero);
        }
      });
    }
  }
}

TEST_P(Footing, ItKeepsItsFeetDownAFlightOfStairs) {
  for (const float rise : {0.12F, 0.17F, 0.25F}) {
    for (const float tread : {0.28F, 0.4F}) {
      forEachShapeAndRate([&](const CharacterDesc& desc) {
        add(ground());
        for (int stair = 0; stair < 6; ++stair) {
          const Vec3 corner = Vec3{tread, rise} * static_cast<float>(stair);
          add(block(corner, {20, corner.y + rise}));
        }
        for (const float speed : {1.0F, 3.0F, 6.0F}) {
          const Character hero = stand({3, 6 * rise}, desc);
          EXPECT_EQ(stroll(hero, {-speed, 0}, 4 / speed), 0)
              << rise << ' ' << tread << ' ' << speed;
          EXPECT_NEAR(hero.position().y, kSkin, kPlace);
          world->removeBody(hero);
        }
      });
    }
  }
}

TEST_P(Footing, ItSlidesDownASteepSlopeAsGravitySaysWhateverTheGameKeepsOfItsVelocity) {
  for (const float rate : {30.0F, 60.0F, 144.0F}) {
    for (const float angle : {degrees(47), degrees(60), degrees(80)}) {
      for (const std::optional<float> input : {std::optional<float>(), {0.0F}, {3.0F}}) {
        SCOPED_TRACE(testing::Message() << rate << " Hz, " << angle << ", " << input.value_or(-1));
        tickSeconds = 1 / rate;
        open();
        add(slope(angle));
        const Vec3 start{0, (kRadius + kSkin) / std::cos(angle) - kRadius};
        const Character hero = spawn({.position = start});
        Vec3 velocity;
        for (int done = 0; done < ticksIn(1); ++done) {
          velocity = {input.value_or(velocity.x), velocity.y - kG * tickSeconds};
          velocity = tick(hero, velocity).velocity;
        }

        const Vec3 downhill = Quat::fromAngle(angle) * Vec3{-kG * std::sin(angle), 0};
        EXPECT_THAT(velocity, isNear(downhill, 0.1F));
        EXPECT_THAT(hero.position() - start, isNear(downhill / 2, 1.5F * kG * tickSeconds));
      }
    }
  }
}

TEST_P(Footing, ItStandsInAVeeOfSteepSlopesAndCanJumpOut) {
  for (const auto& sides : {std::pair(50.0F, 50.0F), {46.0F, 80.0F}, {70.0F, 60.0F}}) {
    forEachShapeAndRate([&](CharacterDesc desc) {
      add(slope(degrees(-sides.first)));
      add(slope(degrees(sides.second)));
      desc.position = {0, 2.5F};
      const Character hero = spawn(desc);
      stroll(hero, {}, 2);
      const Vec3 rest = hero.position();
      EXPECT_EQ(stroll(hero, {}, 0.2F), 0) << testing::PrintToString(sides);
      EXPECT_THAT(hero.position(), isNear(rest, 1e-4F));
      stroll(hero, {0, 5}, 0.4F);
      EXPECT_GT(hero.position().y, rest.y + 1) << testing::PrintToString(sides);
    });
  }
}

TEST_P(Footing, ATopDownOneSlidesAlikeOnBothSidesOfAWallAtAnyAngle) {
  for (const float angle : {0.0F, 10.0F, 30.0F, 60.0F, 90.0F, 140.0F}) {
    for (const float side : {-1.0F, 1.0F}) {
      open(kWeightless);
      const Quat turn = Quat::fromAngle(degrees(angle));
      add(block({-50, -0.1F}, {50, 0.1F}).with(&BodyDesc::rotation, turn));
      const Character hero =
          spawn({.position = turn * Vec3{0, side * 0.45F} - Vec3{0, kRadius},
                 .height = 2 * kRadius,
                 .mode = planar() ? std::nullopt : std::optional(CharacterMode::TopDown)});
      const Vec3 start = hero.position();
      MoveResult moved;
      for (int count = 0; count < 60; ++count) {
        moved = tick(hero, turn * Vec3{3, -2 * side});
        ASSERT_FALSE(moved.grounded);
      }
      EXPECT_THAT(inverse(turn) * (hero.position() - start), isNear({3, -0.04F * side}, kPlace))
          << angle;
      EXPECT_THAT(moved.velocity, isNear(turn * Vec3{3, 0}, 0.01F)) << angle;
    }
  }
}

TEST_P(Footing, CharactersThatStartOnOneSpotPartWithinASecond) {
  for (const bool topDown : {false, true}) {
    for (const int count : {2, 7, 32}) {
      forEachShapeAndRate([&](CharacterDesc desc) {
        add(ground());
        desc.position = {0, topDown && planar() ? 20 : kSkin};
        if (topDown) desc.mode = CharacterMode::TopDown;
        std::vector<Character> crowd;
        while (std::ssize(crowd) < count) crowd.push_back(spawn(desc));
        for (int left = ticksIn(1); left > 0; --left) {
          for (const Character each : crowd) move(each, {0, topDown ? 0.0F : -1.0F});
          step(1, tickSeconds);
        }
        std::vector<OverlapHit> found;
        for (const Character each : crowd) {
          world->overlapShape(desc.shape.value_or(Capsule{kRadius, kHeight / 2 - kRadius}),
                              {each.position() + Vec3{0, kHeight / 2}}, found, {.ignore = each});
          ASSERT_THAT(found, testing::IsEmpty()) << topDown << ' ' << count;
          if (topDown && planar()) continue;
          ASSERT_NEAR(each.position().y, kSkin, kPlace) << "none stands on another";
        }
      });
    }
  }
}

TEST_P(Footing, CharactersWithNoRoomToPartComeToRest) {
  add(ground());
  add(block({-1, 0}, {-0.4F, 3}));
  add(block({0.4F, 0}, {1, 3}));
  if (!planar()) {
    for (const float z : {-0.9F, 0.9F}) add(fixed(Box{{1, 3, 0.5F}}, {0, 0, z}));
  }
  const std::array pair{spawn({.position = {0, kSkin}}), spawn({.position = {0, kSkin}})};
  for (int count = 0; count < 60; ++count) {
    move(pair[0], {0, -1});
    tick(pair[1], {0, -1});
  }
  EXPECT_THAT(world->movedBodies(), testing::IsEmpty());
  for (const Character each : pair) EXPECT_LT(length(each.position()), 0.15F);
}

}  // namespace
}  // namespace keel::conformance
