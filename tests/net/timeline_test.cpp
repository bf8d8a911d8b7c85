// A timeline that is driven by hand, as another library's callbacks would drive it.
#include "net/match_fixture.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;

class TimelineTest : public MatchTest {
 protected:
  using Inputs = std::array<float, 2>;
  using Rules = std::function<void(const net::Frame<float>&)>;

  net::Timeline<float> make(const Rules& rules, const net::TimelineOptions& options = {}) {
    const auto advance = [this, rules](const net::Frame<float>& frame) {
      rules(frame);
      world->step(kDt);
    };
    const auto state = [this](net::Archive& archive) {
      archive("score", score)("spawned", spawned);
    };
    return net::Timeline<float>::create(*world, {.advance = advance, .state = state}, options)
        .value();
  }

  /// Advances to `end`, with the inputs that are listed for a frame, and zeros for any other.
  static void playTo(net::Timeline<float>& timeline, std::uint64_t end,
                     const std::map<std::uint64_t, Inputs>& inputs = {}) {
    while (timeline.frame() < end) {
      const auto found = inputs.find(timeline.frame());
      const Inputs row = found != inputs.end() ? found->second : Inputs{};
      ASSERT_TRUE(timeline.advance(row));
    }
  }

  template <class Event>
  void listen(net::AnyTimeline& timeline) {
    timeline.on<Event>([this](const Event& /*event*/, const net::EventNotice& notice) {
      const char* words[]{"predicted", "confirmed", "cancelled"};
      told.push_back(std::to_string(notice.id) + " " + words[static_cast<int>(notice.status)] +
                     " " + std::to_string(notice.frame));
    });
  }

  int score{};
  std::array<BodyId, 2> spawned{};
  std::vector<std::string> told;
};

KEEL_SUITE_ON(Timelines, TimelineTest);

struct Beep {
  int player{};
  float loudness{};
};

TEST_P(Timelines, RollBackTheGameWithTheWorldAndHashBoth) {
  const RigidBody body = add(ball());
  auto timeline = make([&](const auto& frame) {
    body.applyImpulse({frame.input(0), 0});
    score += static_cast<int>(frame.input(1));
  });
  playTo(timeline, 6, {{3, {1, 5}}});
  const auto first = timeline.hash(6);
  for (const Inputs& row : {Inputs{1, 6}, Inputs{2, 5}, Inputs{1, 5}}) {
    ASSERT_TRUE(timeline.rollBack(2));
    EXPECT_EQ(score, 0);
    EXPECT_EQ(body.linearVelocity().x, 0);
    EXPECT_EQ(timeline.hash(3), std::nullopt);
    playTo(timeline, 6, {{3, row}});
    EXPECT_EQ(timeline.hash(6) == first, (row == Inputs{1, 5}));
  }
}

TEST_P(Timelines, AnEventIsPredictedOnceAndThenConfirmedOrCancelled) {
  auto timeline = make(
      [](const auto& frame) {
        for (const int player : {0, 1}) {
          if (frame.input(player) != 0) frame.emit(Beep{player, frame.input(player)});
        }
      },
      {.window = 20});
  listen<Beep>(timeline);
  playTo(timeline, 10, {{2, {1, 1}}, {9, {1, 0}}});
  EXPECT_THAT(told, ElementsAre("1 predicted 2", "2 predicted 2", "3 predicted 9"));

  // The first comes louder and later, the second not at all, and the third after the present.
  told.clear();
  ASSERT_TRUE(timeline.rollBack(1));
  playTo(timeline, 9, {{4, {2, 0}}, {7, {0, 1}}});
  EXPECT_TRUE(told.empty());
  playTo(timeline, 12, {{11, {1, 0}}});
  EXPECT_THAT(told, ElementsAre("2 cancelled 2", "4 predicted 7"));
  told.clear();
  ASSERT_TRUE(timeline.confirm(12));
  EXPECT_THAT(told, ElementsAre("1 confirmed 4", "4 confirmed 7", "3 confirmed 11"));
}

// The other player's shot turns out to have come first, and takes the id that this one's had.
TEST_P(Timelines, ASpawnAndItsEventsKeepTheirIdentityUnderAnotherId) {
  add(ground());
  for (const std::uint64_t theirFrame : {1U, 3U}) {
    told.clear();
    auto timeline = make(
        [&](const auto& frame) {
          for (const int player : {0, 1}) {
            if (frame.input(player) == 0) continue;
            const BodyId id =
                add(ball({frame.input(player), 0.3F}, 0.1F).moving({frame.input(player), -4}));
            spawned[static_cast<std::size_t>(player)] = id;
            frame.emit(scenes::Shot{0, id});
          }
        },
        {.window = 20});
    listen<scenes::Shot>(timeline);
    listen<CollisionStart>(timeline);
    playTo(timeline, 12, {{3, {0, 0.5F}}});
    ASSERT_EQ(told.size(), 2U);
    const BodyId id = spawned[1];
    const std::uint64_t identity = timeline.identityOf(id);

    told.clear();
    ASSERT_TRUE(timeline.rollBack(0));
    std::map<std::uint64_t, Inputs> truth{{3, {0, 0.52F}}};
    truth[theirFrame][0] = -0.5F;
    playTo(timeline, 12, truth);
    EXPECT_EQ(spawned[0], id);
    EXPECT_EQ(timeline.identityOf(spawned[1]), identity);
    EXPECT_NE(timeline.identityOf(spawned[0]), identity);
    EXPECT_THAT(told, ElementsAre("3 predicted " + std::to_string(theirFrame),
                                  testing::StartsWith("4 predicted")));
    world->removeBodies(spawned);
  }
}

TEST_P(Timelines, TheWrongCoinOfOneBodyIsCancelled) {
  open(kWeightless);
  Sketch coins = zone({}, 0.1F);
  coins.colliders[0].offset.position.x = 1;
  add(coins.plus({.shape = round(0.1F), .offset = {{-1, 0}}, .sensor = true}));
  const RigidBody hero = add(ball());
  auto timeline = make([&](const auto& frame) {
    if (frame.input(0) != 0) hero.teleport({frame.input(0), 0});
  });
  listen<TriggerEnter>(timeline);
  playTo(timeline, 6, {{1, {1, 0}}});
  ASSERT_TRUE(timeline.rollBack(0));
  playTo(timeline, 6, {{1, {-1, 0}}});
  EXPECT_THAT(told, ElementsAre("1 predicted 1", "1 cancelled 1", "2 predicted 1"));
}

TEST_P(Timelines, ACorrectionIsEasedUnlessItIsLarge) {
  for (const float unit : {1.0F, 0.02F}) {
    for (const auto& [guess, truth] :
         {std::pair(6.0F, 0.0F), {0.0F, 6.0F}, {3.0F, -3.0F}, {0.0F, 60.0F}}) {
      open({.gravity = kNoGravity, .units = {.metersPerLength = unit}});
      const RigidBody body = add(ball({}, 0.5F / unit).asleep());
      auto timeline = make([&](const auto& frame) {
        if (frame.input(0) != 0) body.setLinearVelocity({frame.input(0) / unit, 0});
      });
      playTo(timeline, 8, {{2, {guess, 0}}});
      const Vec3 drawn = timeline.drawnPose(body).position;
      EXPECT_EQ(drawn, body.position());
      EXPECT_NEAR((drawn.x - timeline.drawnPose(body, 0.25F).position.x) * unit,
                  0.75F * guess * kDt, 1e-4F);
      ASSERT_TRUE(timeline.rollBack(1));
      playTo(timeline, 8, {{2, {truth, 0}}});
      const auto hidden = [&] {
        return (timeline.drawnPose(body).position.x - body.position().x) * unit;
      };
      const float error = truth < 30 ? (guess - truth) * 6 * kDt : 0;
      EXPECT_NEAR(hidden(), error, 1e-4F);
      playTo(timeline, 11);
      EXPECT_NEAR(hidden(), error * 0.8F * 0.8F * 0.8F, 1e-4F);
      playTo(timeline, 60);
      EXPECT_EQ(hidden(), 0);
    }
  }
}

TEST_P(Timelines, ASpawnIsEasedUnderItsNewId) {
  open(kWeightless);
  auto timeline = make([&](const auto& frame) {
    if (frame.input(0) != 0) add(ball({-9, 0}));
    if (frame.input(1) != 0) spawned[1] = add(ball({frame.input(1), 0}).moving({1, 0}));
  });
  playTo(timeline, 6, {{2, {0, 1}}});
  const Vec3 drawn = timeline.drawnPose(spawned[1]).position;
  ASSERT_TRUE(timeline.rollBack(2));
  playTo(timeline, 6, {{2, {1, 1.4F}}});
  EXPECT_THAT(timeline.drawnPose(spawned[1]).position, isNear(drawn, 1e-5F));
}

TEST_P(Timelines, TheSyncTestPassesASoundGameAndTellsOfNoEventTwice) {
  std::array<std::unique_ptr<Peer>, 2> runs{newPeer(), newPeer()};
  runs[0]->start(runs[0]->rules.game(2));
  runs[1]->start(runs[1]->rules.game(2), {.window = 0, .syncTest = 7});
  for (const auto& run : runs) {
    for (std::uint64_t frame = 0; frame < 150; ++frame) {
      const std::array pads{scenes::padOf(0, frame), scenes::padOf(1, frame)};
      const Result<> advanced = run->timeline->advance(pads);
      ASSERT_TRUE(advanced) << advanced.error().message;
    }
    ASSERT_TRUE(run->timeline->confirm(150));
  }
  EXPECT_EQ(runs[0]->timeline->hash(150), runs[1]->timeline->hash(150));
  EXPECT_TRUE(runs[0]->confirmed == runs[1]->confirmed);
}

TEST_P(Timelines, TheSyncTestNamesWhatForgottenStateChanges) {
  const RigidBody body = add(ball().with(&BodyDesc::name, "puck"));
  for (const std::string words : {"body \"puck\"", "the game: score is 1", "other events"}) {
    int forgotten = 0;
    auto timeline = make(
        [&](const auto& frame) {
          if (frame.number() != 4) return;
          if (words[0] == 'b') body.applyImpulse({static_cast<float>(++forgotten), 0});
          if (words[0] == 't') score = ++forgotten;
          if (words[0] == 'o') frame.emit(Beep{++forgotten});
        },
        {.syncTest = 2});
    listen<Beep>(timeline);
    playTo(timeline, 4);
    EXPECT_TRUE(refused(timeline.advance(Inputs{}), ErrorCode::InvalidState, {"frame 4", words}));
  }
}

TEST_P(Timelines, AnExportedFrameGoesOnElsewhereAndABadOneChangesNothing) {
  std::array<std::unique_ptr<Peer>, 2> runs{newPeer(), newPeer()};
  const auto play = [](Peer& run, std::uint64_t end) {
    for (std::uint64_t frame = run.timeline->frame(); frame < end; ++frame)
      ASSERT_TRUE(
          run.timeline->advance(std::array{scenes::padOf(0, frame), scenes::padOf(1, frame)}));
  };
  for (const auto& run : runs) run->start(run->rules.game(2));
  play(*runs[0], 100);
  play(*runs[1], 30);
  const std::vector<std::byte> bytes = runs[0]->timeline->exportFrame(95).value();
  net::AnyTimeline& late = *runs[1]->timeline;
  const auto before = late.hash(30);
  EXPECT_TRUE(failsWith(late.importFrame(std::span(bytes).first(bytes.size() - 1)),
                        ErrorCode::CorruptData, "damaged"));
  EXPECT_TRUE(
      refused(make([](const auto&) {}).importFrame(bytes), ErrorCode::Incompatible, {"level"}));
  EXPECT_EQ(late.hash(30), before);

  ASSERT_TRUE(late.importFrame(bytes));
  EXPECT_TRUE(runs[1]->open.empty());
  EXPECT_EQ(late.compareFrame(bytes).value(), std::nullopt);
  for (const auto& run : runs) play(*run, 160);
  EXPECT_EQ(late.hash(160), runs[0]->timeline->hash(160));
}

TEST_P(Timelines, BadInputIsRefused) {
  const auto create = [this](int players, const net::TimelineOptions& options) {
    return net::Timeline<float>::create(*world, {.players = players, .advance = [](const auto&) {}},
                                        options);
  };
  EXPECT_TRUE(invalid(create(9, {}), {"players is 9"}));
  EXPECT_TRUE(invalid(create(2, {.window = 61}), {"window"}));
  EXPECT_TRUE(invalid(create(2, {.smoothing = 1}), {"smoothing"}));
  EXPECT_TRUE(invalid(net::Timeline<float>::create(*world, {}), {"advance"}));
  using Large = std::array<float, 17>;
  EXPECT_TRUE(
      invalid(net::Timeline<Large>::create(*world, {.advance = [](const auto&) {}}), {"68 bytes"}));

  std::optional<net::Timeline<float>> timeline;
  timeline = make([&](const auto& frame) {
    if (frame.number() == 3) {
      EXPECT_TRUE(refused(timeline->rollBack(1), ErrorCode::InvalidState, {"callbacks"}));
    }
  });
  playTo(*timeline, 12);
  EXPECT_EQ(timeline->confirmedFrame(), 4U);
  EXPECT_TRUE(invalid(timeline->rollBack(3), {"from 4"}));
  EXPECT_TRUE(invalid(timeline->confirm(13), {"at most 12"}));
  EXPECT_TRUE(invalid(timeline->advance(std::array{1.0F}), {"inputs has 1"}));
  EXPECT_TRUE(invalid(timeline->advance(Inputs{0, kNan}), {"inputs[1]"}));
  EXPECT_TRUE(invalid(timeline->exportFrame(13), {"not held"}));
  EXPECT_EQ(timeline->frame(), 12U);
}

}  // namespace
}  // namespace keel::conformance
