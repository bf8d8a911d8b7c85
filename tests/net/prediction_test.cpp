// A client's character is corrected by a server, and must end where the server will have it.
#include <cmath>

#include "conformance/fixture.hpp"
#include "keel/net/character_predictor.hpp"
#include "keel/replay.hpp"

namespace keel::conformance {
namespace {

struct Stick {
  Vec3 walk{};
  bool jump{}, crouch{};
};

enum class Deck { Still, Gliding, Shuttle, Lift, Turntable, Belt, Pusher };

struct Course {
  Deck deck{};
  bool targetComesLast{};
  float unit{1};
  float dt{kDt};
  Vec3 blast{};  ///< A knockback that only the server knows of.
};

// One side's world: a floor, a deck that moves by the clock, and a character.
class Side {
 public:
  Side(PhysicsWorld made, const Course& course, bool planar)
      : world(std::move(made)), course_(course), planar_(planar) {
    const float scale = 1 / course.unit;
    const auto slab = [&](Vec3 half) {
      return planar ? Shape(Rectangle{Vec3{half.x, half.y} * scale}) : Shape(Box{half * scale});
    };
    world.addBody({.position = {0, -1.2F * scale}, .colliders = {{.shape = slab({90, 1, 90})}}});
    const bool glides = course.deck == Deck::Gliding;
    const bool pushes = course.deck == Deck::Pusher;
    deck_ = *world.addBody(
        {.type = glides ? BodyType::KinematicVelocity : BodyType::KinematicPosition,
         .position = poseAt(0).position,
         .linearVelocity = {glides ? 2 * scale : 0, 0},
         .colliders = {{.shape = slab(pushes ? Vec3{0.5F, 2, 9} : Vec3{2.5F, 0.09F, 2.5F}),
                        .surfaceVelocity = {course.deck == Deck::Belt ? scale : 0, 0}}}});
    hero = *world.addCharacter({.position = {0.5F * scale, 0.02F * scale}});
  }

  void move(const Stick& stick) const {
    CharacterDesc desc = hero.desc();
    desc.height = (stick.crouch ? 1.1F : 1.8F) / course_.unit;
    hero.update(desc);
    if (stick.walk != Vec3{}) hero.setFacing(stick.walk);
    const float rise = stick.jump && hero.grounded()
                           ? 3 / course_.unit
                           : hero.velocity().y - kG / course_.unit * course_.dt;
    hero.moveAndSlide(stick.walk / course_.unit + Vec3{0, rise}, course_.dt);
  }

  template <class F>
  void tick(const F& moves) {
    if (!course_.targetComesLast) driveDeck();
    moves();
    if (course_.targetComesLast) driveDeck();
    world.step(course_.dt);
    clock_ += course_.dt;
  }

  void placeDeck() const { deck_.teleport(poseAt(clock_).position, poseAt(clock_).rotation); }

  PhysicsWorld world;
  Character hero;

 private:
  Pose poseAt(float time) const {
    Pose pose{{0, -0.09F}};
    if (course_.deck == Deck::Shuttle) pose.position.x = 3 * std::sin(1.5F * time);
    if (course_.deck == Deck::Lift) pose.position.y += 1 - std::cos(2 * time);
    if (course_.deck == Deck::Pusher) pose.position = {3 * time - 2, 1};
    if (course_.deck == Deck::Turntable)
      pose.rotation =
          planar_ ? Quat::fromAngle(0.05F * std::sin(3 * time)) : Quat::fromAxisAngle({0, 1}, time);
    return {pose.position / course_.unit, pose.rotation};
  }

  void driveDeck() const {
    if (course_.deck != Deck::Gliding) deck_.setKinematicTarget(poseAt(clock_ + course_.dt));
  }

  Course course_;
  bool planar_;
  float clock_{};
  RigidBody deck_;
};

class PredictionTest : public WorldTest {
 protected:
  Side side(const Course& course) {
    return {tryCreate({.units = {.metersPerLength = course.unit}}).value(), course, planar()};
  }

  static Stick stickAt(int tick) {
    const float pace = tick % 90 < 55 ? 2.5F : -2;
    return {{tick % 30 < 25 ? pace : 0, 0, planar() || tick % 40 < 20 ? 0.0F : 0.7F},
            tick % 47 == 20,
            tick % 50 > 35};
  }

  /// Returns the furthest in metres that a corrected client is from the server. The client begins
  /// in the wrong place, and each correction is 12 ticks old.
  float worstError(const Course& course) {
    constexpr int kLag = 12;
    constexpr int kBlastAt = 40;
    Side server = side(course);
    Side client = side(course);
    client.hero.teleport({-0.7F / course.unit, 0.3F / course.unit});
    net::CharacterPredictor<Stick> predictor(
        client.world, client.hero,
        [&client](Character, const Stick& stick) { client.move(stick); });
    std::vector<std::vector<std::byte>> states;
    float worst = 0;
    for (int tick = 0; tick < 150; ++tick) {
      server.tick([&] { server.move(stickAt(tick)); });
      if (tick == kBlastAt) server.hero.setKnockback(course.blast / course.unit);
      states.push_back(server.hero.saveState());
      client.tick([&] { predictor.predict(stickAt(tick)).value(); });
      if (tick < kLag || tick % 3 != 0) continue;

      const auto known = static_cast<std::size_t>(tick - kLag);
      const Result<> corrected = predictor.correct(known + 1, states[known]);
      EXPECT_TRUE(corrected) << corrected.error().message;
      EXPECT_EQ(predictor.pending(), std::size_t{kLag});
      if (tick >= kBlastAt && tick < kBlastAt + kLag) continue;
      EXPECT_EQ(client.hero.desc().height, server.hero.desc().height);
      worst =
          std::max(worst, length(client.hero.position() - server.hero.position()) * course.unit);
    }
    return worst;
  }
};

KEEL_SUITE_ON(Prediction, PredictionTest);

TEST_P(Prediction, EndsWithinAMillimetreOfTheServerOnAnyDeck) {
  for (const Deck deck : {Deck::Still, Deck::Gliding, Deck::Shuttle, Deck::Lift, Deck::Turntable,
                          Deck::Belt, Deck::Pusher}) {
    for (const Course& course :
         {Course{deck}, Course{deck, true}, Course{deck, false, 0.02F, 1.0F / 30},
          Course{deck, true, 1, 1.0F / 120}}) {
      EXPECT_LT(worstError(course), 1e-3F) << "deck " << static_cast<int>(deck) << ", "
                                           << course.targetComesLast << ", dt " << course.dt;
    }
  }
}

TEST_P(Prediction, FollowsAKnockbackThatTheClientDidNotKnowOf) {
  for (const Deck deck : {Deck::Still, Deck::Gliding}) {
    for (const Vec3 blast : {Vec3{-3, 0}, Vec3{0.4F, 0}, Vec3{-6, 4}})
      EXPECT_LT(worstError({.deck = deck, .blast = blast}), 1e-3F) << blast.x;
  }
}

// Each snapshot takes the whole world back, so the client puts the deck where it will be again.
TEST_P(Prediction, WorksOnAClientThatAppliesTheServersSnapshots) {
  constexpr std::size_t kLag = 10;
  for (const Deck deck : {Deck::Still, Deck::Shuttle, Deck::Lift, Deck::Turntable}) {
    Side server = side({deck});
    Side client = side({deck});
    net::CharacterPredictor<Stick> predictor(
        client.world, client.hero,
        [&client](Character, const Stick& stick) { client.move(stick); });
    std::vector<Snapshot> sent;
    for (std::size_t tick = 0; tick < 150; ++tick) {
      const Stick stick = stickAt(static_cast<int>(tick));
      server.tick([&] { server.move(stick); });
      sent.push_back(*server.world.createSnapshot(Restore::Portable));
      client.tick([&] { predictor.predict(stick).value(); });
      if (tick < kLag || tick % 3 == 0) continue;
      ASSERT_TRUE(client.world.restoreSnapshot(sent[tick - kLag], {Restore::Incremental}));
      const std::vector<std::byte> state = client.hero.saveState();
      client.placeDeck();
      ASSERT_TRUE(predictor.correct(tick - kLag + 1, state));
      ASSERT_THAT(client.hero.position(), isNear(server.hero.position()))
          << static_cast<int>(deck) << " " << tick;
      ASSERT_LT(length(predictor.drawnOffset()), 1e-3F);
    }
  }
}

TEST_P(Prediction, ARestoredCharacterStandsOnTheSameSpotOfItsDeckAndGoesOnTheSame) {
  Side one = side({Deck::Gliding});
  for (int tick = 0; tick < 10; ++tick) one.tick([&] { one.move({}); });
  const std::uint64_t hash = one.world.stateHash();
  const std::vector<std::byte> state = one.hero.saveState();
  const Vec3 saved = one.hero.position();
  EXPECT_LT(state.size(), 200U);
  ASSERT_TRUE(one.hero.restoreState(state));
  EXPECT_EQ(one.world.stateHash(), hash);

  for (int tick = 0; tick < 30; ++tick) one.tick([&] { one.move({{1, 0}, true, true}); });
  ASSERT_TRUE(one.world.shiftOrigin({100, 0}));
  ASSERT_TRUE(one.hero.restoreState(state));
  EXPECT_THAT(one.hero.position(), isNear(saved + Vec3{2 * 30 * kDt - 100, 0}));
  EXPECT_TRUE(one.hero.grounded());
  EXPECT_EQ(one.hero.desc().height, 1.8F);
}

TEST_P(Prediction, AReplayChangesNothingButTheCharacterAndIsRecorded) {
  add(ground());
  const RigidBody obstacle = add(crate({1.2F, 0.5F}).with(&BodyDesc::mass, 40));
  const Character hero = *world->addCharacter({.position = {0, 0.01F}});
  Recorder recorder = Recorder::start(*world).value();
  bool isReplaying = false;
  net::CharacterPredictor<float> predictor(*world, hero, [&](Character who, float speed) {
    who.moveAndSlide({speed, -1}, kDt);
    if (!isReplaying) return;
    EXPECT_TRUE(
        refused(obstacle.applyImpulse({1, 0}), ErrorCode::InvalidState, {"Character::replay"}));
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState));
  });
  const std::vector<std::byte> start = hero.saveState();
  for (int tick = 0; tick < 30; ++tick) {
    predictor.predict(3).value();
    step();
  }
  const Snapshot before = *world->createSnapshot();
  const Vec3 predicted = hero.position();
  const Vec3 pushed = obstacle.linearVelocity();
  ASSERT_GT(pushed.x, 0.5F);
  isReplaying = true;
  ASSERT_TRUE(predictor.correct(0, start));
  EXPECT_EQ(world->stepCount(), before.stepCount());
  EXPECT_THAT(hero.position(), isNear(predicted));
  EXPECT_THAT(hero.position() + predictor.drawnOffset(), isNear(predicted, 1e-6F));
  step();
  EXPECT_LT(obstacle.linearVelocity().x, pushed.x);

  recorder.stop();
  ReplayPlayer player =
      *ReplayPlayer::create(*Replay::fromBytes(recorder.bytes()), {GetParam().make});
  EXPECT_EQ(player.verify().value(), std::nullopt);
}

TEST_P(Prediction, BadInputIsRefusedAndChangesNothing) {
  const Character hero = *world->addCharacter({.position = {0, 3}});
  const std::vector<std::byte> state = hero.saveState();
  hero.teleport({1, 1});
  const std::uint64_t hash = world->stateHash();
  for (std::size_t at = 0; at < state.size(); ++at) {
    std::vector<std::byte> damaged = state;
    damaged[at] ^= std::byte{4};
    EXPECT_TRUE(refused(hero.restoreState(damaged), ErrorCode::CorruptData));
    EXPECT_TRUE(refused(hero.restoreState(std::span(state).first(at)), ErrorCode::CorruptData));
  }
  const auto nothing = [](std::size_t /*index*/) {};
  const std::array foreign{*tryCreate({})->createSnapshot()};
  EXPECT_TRUE(invalid(hero.replay(state, foreign, nothing), {"moments[0]"}));
  EXPECT_TRUE(invalid(hero.replay(state, {}, {}), {"move"}));
  net::CharacterPredictor<int> predictor(*world, hero, {});
  EXPECT_EQ(predictor.correct(1, state).error().code, ErrorCode::InvalidArgument);
  EXPECT_EQ(world->stateHash(), hash);
}

}  // namespace
}  // namespace keel::conformance
