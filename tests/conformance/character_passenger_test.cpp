// Characters among other things that are carried along: it is all as it would be on still ground.
#include <array>
#include <functional>

#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class PassengersTest : public CharacterTest {
 protected:
  /// Two carriages, which meet at x = 4.
  void openTrain() {
    open();
    train.clear();
    couple(block({-4, -1}, {4, 0}));
    couple(block({4, -1}, {12, 0}));
  }

  void couple(const Sketch& part) { train.push_back(add(part.as(BodyType::KinematicVelocity))); }

  void setVelocity(Vec3 velocity) {
    for (const RigidBody part : train) part.setLinearVelocity(velocity);
  }

  /// Speeds the train up gently enough for its loads, with a call of `moves` in each tick.
  void setOff(Vec3 velocity, const std::function<void()>& moves) {
    const int ticks = ticksIn(length(velocity) / 3);
    for (int done = -ticksIn(0.5F); done < ticks + ticksIn(0.5F); ++done) {
      const float share = static_cast<float>(done) / static_cast<float>(std::max(ticks, 1));
      setVelocity(velocity * std::clamp(share, 0.0F, 1.0F));
      moves();
      step(stepsInTick, tickSeconds / static_cast<float>(stepsInTick));
    }
  }

  MoveResult stride(Character character, float speed) const {
    return move(character, {speed, character.velocity().y - kG * tickSeconds});
  }

  /// Jumps as the manual says, and feeds back all of each move's velocity until it lands. Returns
  /// the seconds that it was in the air.
  float jump(Character character, Vec3 leap, int movesInTick = 1) {
    const float seconds = tickSeconds / static_cast<float>(movesInTick);
    Vec3 velocity = character.ground()->velocity + leap;
    float inAir = 0;
    for (bool landed = false; !landed && inAir < 3;) {
      for (int part = 0; part < movesInTick; ++part) {
        if (landed) velocity = {};
        velocity = character.moveAndSlide(velocity - Vec3{0, kG * seconds}, seconds)->velocity;
        landed = character.grounded();
        if (!landed) inAir += seconds;
      }
      step(stepsInTick, tickSeconds / static_cast<float>(stepsInTick));
    }
    return inAir;
  }

  Vec3 onTrain(Vec3 position) const { return position - train[0].position() - Vec3{0, 0.5F}; }

  std::vector<RigidBody> train;
};

KEEL_SUITE_ON(Passengers, PassengersTest);

constexpr std::array kVelocities{Vec3{1, 0},  Vec3{6, 0}, Vec3{-9, 0},
                                 Vec3{20, 0}, Vec3{0, 3}, Vec3{5, -4}};

TEST_P(Passengers, ItPushesACrateAsFarAtAnySpeedOfTheDeck) {
  const auto play = [this](Vec3 velocity) {
    openTrain();
    const RigidBody load = add(crate({2, 0.5F}).with(&BodyDesc::mass, 20));
    const Character hero = stand();
    setOff(velocity, [&] { stride(hero, 0); });
    const Vec3 from = onTrain(load.position());
    walk(hero, {2, 0}, ticksIn(1.2F));
    return onTrain(load.position()) - from;
  };
  for (const float rate : {30.0F, 120.0F}) {
    tickSeconds = 1 / rate;
    const Vec3 still = play({});
    ASSERT_GT(still.x, 0.8F);
    for (const Vec3 velocity : kVelocities)
      EXPECT_THAT(play(velocity), isNear(still, 0.07F))
          << rate << " Hz, " << velocity.x << ", " << velocity.y;
  }
}

TEST_P(Passengers, ItPushesACrateAlongAConveyorAtItsOwnSpeedOverTheBelts) {
  KEEL_NEEDS(Feature::SurfaceVelocity);
  for (const float belt : {-5.0F, 1.0F, 2.0F, 5.0F}) {
    open();
    add(ground().with(&ColliderDesc::surfaceVelocity, {belt, 0}));
    const RigidBody load = add(crate({1.5F, 0.5F}).with(&BodyDesc::mass, 20).moving({belt, 0}));
    const Character hero = stand();
    walk(hero, {2, 0}, 90);
    const float from = load.position().x;
    walk(hero, {2, 0}, 60);

    // Friction takes a little in each step.
    EXPECT_NEAR(load.position().x - from, belt + 2, 0.12F) << belt;
  }
}

TEST_P(Passengers, ItWalksOverPalletsAndCarriagesAtItsOwnSpeed) {
  for (const float mass : {15.0F, 200.0F}) {
    for (const Vec3 velocity : kVelocities) {
      openTrain();
      const RigidBody pallet = add(dynamic(box(1, 0.1F), {2, 0.1F}).with(&BodyDesc::mass, mass));
      const Character hero = stand();
      setOff(velocity, [&] { stride(hero, 0); });
      const Vec3 from = onTrain(pallet.position());

      EXPECT_TRUE(alwaysGrounded(walk(hero, {3, 0}, 120)));
      EXPECT_THAT(onTrain(hero.position()), isNear({6, kSkin}, 0.02F))
          << mass << " kg, " << velocity.x << ", " << velocity.y;
      EXPECT_THAT(onTrain(pallet.position()), isNear(from, 0.02F));
    }
  }
}

TEST_P(Passengers, ItKeepsItsPlaceBetweenACrateAndAThinWall) {
  for (const Vec3 velocity : kVelocities) {
    openTrain();
    couple(block({0.33F, 0}, {0.35F, 2}));
    add(crate({-0.83F, 0.5F}).with(&BodyDesc::mass, 20));
    const Character hero = stand();
    setOff(velocity, [&] { stride(hero, 0); });

    EXPECT_THAT(onTrain(hero.position()), isNear({0, kSkin}, kPlace))
        << velocity.x << ", " << velocity.y;
    EXPECT_THAT(log.crushes, testing::IsEmpty());
  }
}

constexpr std::array kJumpedFrom{Vec3{6, 0},  Vec3{-9, 0}, Vec3{20, 0},
                                 Vec3{0, -3}, Vec3{5, 3},  Vec3{5, -3}};

TEST_P(Passengers, ItLandsWhereItJumped) {
  for (const auto& [movesInTick, steps] : {std::pair(1, 1), {3, 1}, {1, 3}}) {
    stepsInTick = steps;
    for (const float rate : {30.0F, 60.0F, 144.0F}) {
      for (const Vec3 velocity : kJumpedFrom) {
        SCOPED_TRACE(testing::Message() << velocity.x << ", " << velocity.y << " at " << rate
                                        << " Hz, moves " << movesInTick << ", steps " << steps);
        tickSeconds = 1 / rate;
        openTrain();
        const Character hero = stand();
        setOff(velocity, [&] { stride(hero, 0); });

        EXPECT_NEAR(jump(hero, {0, 5}, movesInTick), 10 / kG, 2.5F * tickSeconds);
        EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 3)));
        EXPECT_THAT(onTrain(hero.position()), isNear({0, kSkin}, kPlace));
      }
    }
  }
}

TEST_P(Passengers, AJumpFromATurningDeckGoesOnAlongTheTangent) {
  for (const float rate : {30.0F, 144.0F}) {
    for (const float spin : {-0.1F, 0.1F}) {
      SCOPED_TRACE(testing::Message() << spin << " rad/s at " << rate << " Hz");
      tickSeconds = 1 / rate;
      open();

      // In 2D the deck tilts about a distant hub below it. In 3D it is a roundabout.
      const RigidBody deck =
          add(planar() ? fixed(box(9, 0.5F), {0, -30.5F})
                             .with(&ColliderDesc::offset, {{0, 30}})
                             .as(BodyType::KinematicVelocity)
                       : block({-9, -1}, {9, 0}).as(BodyType::KinematicVelocity));
      const Character hero = stand({planar() ? 0.0F : 4.0F, 0});
      deck.setAngularVelocity(planar() ? Vec3{0, 0, spin} : Vec3{0, 10 * spin, 0});
      walk(hero, {}, 3);
      const Vec3 from = hero.position();
      const Vec3 tangent = cross(deck.angularVelocity(), from - deck.position());

      const float inAir = jump(hero, {0, 5});
      ASSERT_GT(inAir, 0.9F);
      const Vec3 missed = hero.position() - from - tangent * (inAir + tickSeconds);
      EXPECT_THAT((Vec3{missed.x, 0, missed.z}), isNear({}, length(tangent) * 2 * tickSeconds));
      EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 3)));
    }
  }
}

TEST_P(Passengers, ALiftThatOvertakesItsJumpIsGroundAtOnce) {
  for (const float rate : {30.0F, 60.0F, 144.0F}) {
    for (const float speed : {2.0F, 3.5F, 6.0F, 12.0F}) {
      tickSeconds = 1 / rate;
      openTrain();
      const Character hero = stand();
      setOff({0, speed}, [&] { stride(hero, 0); });

      const float expected = std::max(2 * (5 - speed) / kG, 0.0F);
      EXPECT_NEAR(jump(hero, {0, 5 - speed}), expected, 2.5F * tickSeconds)
          << speed << " at " << rate << " Hz";
      EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 10)));
    }
  }
}

TEST_P(Passengers, AJumpIntoTheFrontWallCostsItOnlyItsSpeedOverTheTrain) {
  for (const Vec3 velocity : kJumpedFrom) {
    const float ahead = velocity.x < 0 ? -1 : 1;
    openTrain();
    couple(block({ahead - 0.02F, 0}, {ahead + 0.02F, 4}));
    const Character hero = stand();
    setOff(velocity, [&] { stride(hero, 0); });
    jump(hero, {3 * ahead, 5});
    walk(hero, {}, 3);

    EXPECT_THAT(onTrain(hero.position()),
                isNear({ahead * (0.98F - kRadius - kSkin), kSkin}, 2 * kPlace))
        << velocity.x << ", " << velocity.y;
  }
}

TEST_P(Passengers, AJumpLeavesAHeavyCartItsSpeed) {
  for (const float speed : {2.0F, 8.0F}) {
    open();
    add(ground(300).frictionless());
    const RigidBody cart = add(block({-4, 0}, {4, 0.2F})
                                   .frictionless()
                                   .as(BodyType::Dynamic)
                                   .with(&BodyDesc::mass, 400)
                                   .moving({speed, 0}));
    const Character hero = stand({0, 0.2F});
    walk(hero, {}, 180);
    const float shared = speed * 400 / (400 + kMass);
    EXPECT_NEAR(cart.linearVelocity().x, shared, 0.02F * speed);

    const Vec3 place = hero.position() - cart.position();
    const float before = cart.linearVelocity().x;
    jump(hero, {0, 5});
    walk(hero, {}, 60);
    EXPECT_NEAR(cart.linearVelocity().x, before, 0.01F) << speed;
    EXPECT_THAT(hero.position() - cart.position(), isNear(place, 0.01F)) << speed;
  }
}

TEST_P(Passengers, CharactersKeepTheirPlacesWhicheverMovesFirst) {
  constexpr std::array kPlaces{Vec3{0, kSkin}, Vec3{2 * kRadius + 0.03F, kSkin},
                               Vec3{0, kHeight + 2 * kSkin}, Vec3{0, 2 * kHeight + 3 * kSkin}};
  const std::vector<std::vector<std::size_t>> orders{{0, 1, 2, 3}, {3, 2, 1, 0}, {2, 0}, {}};
  for (const Vec3 velocity : kVelocities) {
    for (const std::vector<std::size_t>& order : orders) {
      openTrain();
      std::vector<Character> riders;
      riders.reserve(kPlaces.size());
      for (const Vec3 place : kPlaces) riders.push_back(stand(place));

      // They take even a sudden start and stop.
      for (int count = 0; count < 60; ++count) {
        setVelocity(count < 40 ? velocity : Vec3{});
        for (const std::size_t index : order) ASSERT_TRUE(stride(riders[index], 0).grounded);
        step();
        for (std::size_t index = 0; index < riders.size(); ++index) {
          ASSERT_THAT(onTrain(riders[index].position()), isNear(kPlaces[index], 2 * kPlace))
              << velocity.x << ", " << velocity.y << ", rider " << index << ", tick " << count;
        }
      }
    }
  }
}

TEST_P(Passengers, TwoThatAppearOnALiftThatIsRisingStayOnTopOfEachOther) {
  for (const float speed : {0.5F, 1.5F, 6.0F}) {
    openTrain();
    setVelocity({0, speed});
    const Character lower = spawn({.position = {0, kSkin}});
    const Character upper = spawn({.position = {0, kHeight + 2 * kSkin}});
    for (int count = 0; count < 60; ++count) {
      stride(lower, 0);
      stride(upper, 0);
      step();
    }
    EXPECT_THAT(onTrain(lower.position()), isNear({0, kSkin}, kPlace)) << speed;
    EXPECT_THAT(onTrain(upper.position()), isNear({0, kHeight + 2 * kSkin}, 2 * kPlace)) << speed;
  }
}

TEST_P(Passengers, AKinematicWallPushesARowOfThemInOrder) {
  for (const float speed : {0.5F, 5.0F, 60.0F}) {
    for (const bool moves : {false, true}) {
      open();
      add(ground(300));
      const std::array row{stand({0.7F, 0}), stand({}), stand({1.4F, 0})};
      const RigidBody ram =
          add(block({-0.7F, 0.05F}, {-0.5F, 3}).as(BodyType::KinematicVelocity).moving({speed, 0}));
      for (int count = 0; count < 120; ++count) {
        for (const Character character : row) {
          if (moves) stride(character, 0);
        }
        step();
      }

      const Vec3 first{ram.position().x + 0.1F + kRadius + kSkin, kSkin};
      const Vec3 pitch{2 * kRadius + kSkin, 0};
      EXPECT_THAT(row[1].position(), isNear(first, kPlace)) << speed << ' ' << moves;
      EXPECT_THAT(row[0].position(), isNear(first + pitch, 2 * kPlace)) << speed << ' ' << moves;
      EXPECT_THAT(row[2].position(), isNear(first + pitch * 2, 3 * kPlace))
          << speed << ' ' << moves;
      EXPECT_THAT(log.crushes, testing::IsEmpty());
    }
  }
}

}  // namespace
}  // namespace keel::conformance
