// The one-way tiles of a TileMap, and the places where they meet solid ones.
#include <cmath>
#include <string>

#include "conformance/tile_map_fixture.hpp"

namespace keel::conformance {
namespace {

class TileDeckTest : public DrawnMapTest {
 protected:
  /// A slope that falls along +X from (0, 12) to (12, 0), whose tiles repeat `pattern`. There is a
  /// wall under each solid tile.
  void addDescent(std::string_view pattern) {
    Rows rows(13, std::string(12, '.'));
    for (std::size_t at = 0; at < 12; ++at) {
      const char tile = rows[at][at] = pattern[at % pattern.size()];
      if (tile == '\\') rows[at + 1][at] = '#';
    }
    addMap(rows);
  }
};

KEEL_SUITE_ON(TileDecks, TileDeckTest);

TEST_P(TileDecks, NothingCatchesBetweenADeckAndASolidHoweverTheMapIsMirrored) {
  for (const Vec3 scale : {Vec3{-1, 1}, Vec3{1, -1}, Vec3{-1, -1}}) {
    for (const Shape& shape : {box(0.3F, 0.3F), round(0.3F)}) {
      for (const float speed : {-3.0F, 3.0F}) {
        open({.gravity = Vec3{0, -kG * scale.y}});
        add(fixed(mapOf({"#=#=#=#=#=#=#=#="}), {-8 * scale.x, 0})
                .with(&ColliderDesc::scale, scale)
                .frictionless());
        const RigidBody slider =
            add(dynamic(shape, {0, 0.32F * scale.y}).frictionless().moving({speed, 0}));
        run(2);
        EXPECT_THAT(slider.linearVelocity(), isNear({speed, 0}, 0.02F))
            << nameOf(shape) << ' ' << scale.x << ' ' << scale.y;
      }
    }
  }
}

TEST_P(TileDecks, AWallUnderADeckStopsWhatIsNotOnThatDeck) {
  for (const Shape& shape : {box(0.3F, 0.3F), round(0.3F)}) {
    for (const float height : {-0.5F, -0.2F, 0.0F}) {
      for (const float speed : {-2.0F, 2.0F, 40.0F}) {
        open(kWeightless);
        addMap({"#===#"});
        const RigidBody body = add(dynamic(shape, {2.5F, height}).moving({speed, 0}));
        run(1.5F);
        EXPECT_LT(std::abs(body.position().x - 2.5F), 1.2F + slop())
            << nameOf(shape) << ' ' << height << ' ' << speed;
      }
    }
  }
}

TEST_P(TileDecks, AWallStopsWhatFallsFastJustUnderADeck) {
  for (const Shape& shape : {box(0.1F, 0.1F), round(0.1F)}) {
    for (const float fall : {8.0F, 20.0F, 40.0F}) {
      for (const float across : {5.0F, 30.0F}) {
        open();
        addMap({"#===#", "#...#", "#...#", "#####"});
        const RigidBody body = add(dynamic(shape, {1.11F, 2.85F}).moving({-across, -fall}));
        for (int tick = 0; tick < 10; ++tick) {
          step();
          EXPECT_GT(body.position().x, 1.05F) << nameOf(shape) << ' ' << fall << ' ' << across;
        }
      }
    }
  }
}

TEST_P(TileDecks, OneWayTilesHoldOnlyFromAboveEvenBesideAWall) {
  for (const float lean : {0.0F, -1.0F}) {
    for (const float speed : {5.6F, 9.0F}) {
      open();
      addMap({"#...", "#...", "#...", "#==.", "#...", "####"});
      const RigidBody jumper = addBlock({1.32F, 0.32F});
      run(0.2F);
      jumper.setLinearVelocity({0, speed});
      for (int tick = 0; tick < 150; ++tick) {
        jumper.applyForce({lean, 0});
        step();
      }
      // The lower jump takes all but its feet above the deck.
      EXPECT_NEAR(jumper.position().y, speed > 6 ? 2.3F : 0.3F, 2 * slop()) << lean << " " << speed;
    }
  }
  for (const float speed : {3.0F, 20.0F, 100.0F}) {
    open();
    addMap({"====", "....", "####"});
    const RigidBody faller = addBlock({2, 4}, {0, -speed});
    runUntilAsleep(faller);
    EXPECT_NEAR(faller.position().y, 2.3F, 2 * slop()) << speed;
  }
}

TEST_P(TileDecks, ACharacterClimbsSlopesAndDropsThroughOnlyDecks) {
  addMap({"..../##==.", ".../###...", "##########"});
  const Character walker =
      world->addCharacter({.position = {1, 0.02F}, .slopeLimit = 0.9F}).value();
  const auto walkTo = [&](float x) {
    for (int tick = 0; tick < 400 && walker.position().x < x; ++tick) {
      EXPECT_TRUE(walker.moveAndSlide({3, -1}, kDt)->grounded);
      step();
    }
  };
  const auto drop = [&] {
    for (int tick = 0; tick < 60; ++tick) {
      walker.moveAndSlide({0, -4}, kDt, {.dropThroughOneWay = tick == 0});
      step();
    }
    return walker.position().y;
  };
  walkTo(6);
  EXPECT_NEAR(drop(), 2, 0.03F);
  walkTo(8);
  EXPECT_NEAR(walker.position().y, 2, 0.03F);
  EXPECT_NEAR(drop(), 0, 0.03F);
}

TEST_P(TileDecks, ABlowFromAboveDoesNotKnockACrateThroughADeck) {
  for (int drop = 0; drop < 900; ++drop) {
    open();
    if (drop % 3 == 0) {
      addMap({std::string(40, '=')});
    } else {
      const Sketch deck =
          drop % 3 == 1 ? fixed(Polyline{{{0, 0}, {40, 0}}}) : fixed(box(20, 0.05F), {20, -0.05F});
      add(deck.with(&ColliderDesc::oneWay, Vec3{0, 1}));
    }
    const float half = between(0.15F, 0.6F);
    const RigidBody light = add(dynamic(box(half, half), {20, half + 0.01F}));
    add(dynamic(box(half, half), {20 + between(-half, half), 4 * half})
            .moving({0, -between(3, 14)})
            .with(&BodyDesc::rotation, Quat::fromAngle(between(0, 1.5F)))
            .with(&BodyDesc::mass, between(2, 50)));
    run(1.2F);
    ASSERT_GT(light.position().y, half - 0.05F) << drop;
  }
}

TEST_P(TileDecks, NothingCatchesOnASlopeOfDecksAndSolids) {
  for (const std::string_view pattern : {">", ">\\", "\\>>"}) {
    for (const Shape& shape : {box(0.2F, 0.2F), round(0.2F)}) {
      for (const float speed : {0.0F, -9.0F}) {
        open();
        addDescent(pattern);
        const Vec3 down = normalized(Vec3{1, -1});
        const Vec3 start = speed < 0 ? Vec3{9.65F, 2.65F} : Vec3{0.65F, 11.65F};
        const RigidBody slider = add(dynamic(shape, start)
                                         .frictionless()
                                         .moving(down * speed)
                                         .with(&BodyDesc::rotation, Quat::fromAngle(kPi / 4)));
        run(1.8F);
        EXPECT_THAT(slider.linearVelocity(), isNear(down * (speed + kG * down.x * 1.8F), 0.15F))
            << pattern << ' ' << nameOf(shape) << ' ' << speed;
      }
    }
  }
}

TEST_P(TileDecks, ASlopedDeckHoldsOnlyFromAbove) {
  for (const float speed : {7.0F, 12.0F}) {
    for (const float x : {5.5F, 6.0F}) {
      open();
      addDescent(">");
      const RigidBody jumper = add(dynamic(round(0.2F), {x, 11 - x})
                                       .moving({0, speed})
                                       .with(&BodyDesc::lockTranslation, {true, false, true}));
      run(3);
      EXPECT_NEAR(jumper.position().y, 12 - x + 0.2F * std::sqrt(2.0F), 2 * slop())
          << speed << ' ' << x;
    }
  }
}

TEST_P(TileDecks, ACharacterKeepsItsPaceWhereDecksMeetSolids) {
  KEEL_NEEDS(ShapeType::Capsule, QueryType::ShapeCast);
  for (const std::string_view pattern : {"", ">", ">\\", "\\>>"}) {
    for (const float speed : {-6.0F, -1.0F, 1.0F, 6.0F}) {
      SCOPED_TRACE(testing::Message() << pattern << ' ' << speed);
      open();
      if (pattern.empty()) {
        addMap({"#=#==#=#==#="});
      } else {
        addDescent(pattern);
      }
      const float from = speed > 0 ? 1.5F : 10.5F;
      const float height = pattern.empty() ? 0.02F : 12.15F - from;
      const Character walker =
          world->addCharacter({.position = {from, height}, .slopeLimit = 0.9F}).value();
      ASSERT_TRUE(walker.moveAndSlide({0, -10}, kDt)->grounded);
      step();
      while (std::abs(walker.position().x - from) < 9) {
        const float before = walker.position().x;
        ASSERT_TRUE(walker.moveAndSlide({speed, -kG * kDt}, kDt)->grounded) << before;
        step();
        ASSERT_NEAR(walker.position().x - before, speed * kDt, 0.002F) << before;
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
