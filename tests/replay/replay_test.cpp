// A recording plays again without the game.
#include "keel/replay.hpp"

#include "conformance/play_fixture.hpp"
#include "keel/difference.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;

class ReplayTest : public PlayTest {
 protected:
  static Replay finish(Recorder& recorder) {
    recorder.stop();
    return *Replay::fromBytes(recorder.bytes());
  }

  ReplayOptions playing() {
    return {.makeAdapter = GetParam().make, .onDiagnostic = [](const Diagnostic&) {}};
  }

  ReplayPlayer playerOf(const Replay& replay) { return *ReplayPlayer::create(replay, playing()); }

  static testing::AssertionResult verifies(ReplayPlayer player) {
    const std::optional<Divergence> divergence = *player.verify();
    if (divergence)
      return testing::AssertionFailure() << "it diverged at step " << divergence->stepCount;
    return testing::AssertionResult(player.atEnd() && player.exact());
  }
};

KEEL_SUITE_ON(Replays, ReplayTest);

TEST_P(Replays, RepeatEveryFrameOfAGameWithEveryKindOfWrite) {
  PhysicsWorld game = emptyWorld();
  Recorder recorder = *Recorder::start(game, {.keyframeInterval = 50});
  buildPlayground(game);
  const BodyId pair = game.addBodies(std::vector<BodyDesc>{ball({9, 9}), ball({9, 11})})->front();
  game.addColliders(pair, std::vector<ColliderDesc>{{.shape = round(0.2F)}});
  game.body(pair).setControlMode(BodyType::Dynamic, {Pose{}, Pose{{0.1F, 0}}, kDt});
  const std::vector<Frame> frames = play(game, 200);
  playInput(game, 2);

  const Replay replay = finish(recorder);
  EXPECT_TRUE(replay.complete());
  ASSERT_EQ(replay.steps().size(), 200U);
  EXPECT_EQ(replay.steps()[9],
            (ReplayStep{10, frames[9].stateHash, frames[9].geometryRevision, kDt}));
  ReplayPlayer player = playerOf(replay);
  player.world().collectStayEvents(true);
  for (std::size_t frame = 0; frame + 1 < frames.size(); ++frame) {
    ASSERT_TRUE(player.step());
    ASSERT_TRUE(Frame(player.world()) == frames[frame]) << frame;
  }
  ASSERT_TRUE(player.step());
  EXPECT_EQ(differenceBetween(player.world(), game), "");
  EXPECT_EQ(player.step().error().code, ErrorCode::InvalidState);
}

TEST_P(Replays, RecordARemovalOfABodysOwnList) {
  Recorder recorder = *Recorder::start(*world);
  const RigidBody body = add(ground().plus({.shape = round(1)}).plus({.shape = round(2)}));
  for (const float x : {5.0F, 7.0F, 9.0F}) body.ignore(add(ball({x, 9})));
  EXPECT_EQ(world->removeColliders(body.colliders()), 3U);
  EXPECT_EQ(world->removeBodies(body.ignoredBodies()), 3U);
  step();
  EXPECT_TRUE(verifies(playerOf(finish(recorder))));
}

TEST_P(Replays, OneThatBeginsWhereAnotherEndsIsComparedThere) {
  const auto record = [this](float x, int before, int during) {
    open();
    add(ball({x, 0}));
    step(before);
    Recorder recorder = *Recorder::start(*world);
    step(during);
    return playerOf(finish(recorder));
  };
  KEEL_NEEDS(Feature::ExactRestore);
  ReplayPlayer early = record(0, 0, 10);
  ReplayPlayer same = record(0, 10, 0);
  ReplayPlayer other = record(1, 10, 0);
  EXPECT_FALSE(*firstDifference(early, same));
  EXPECT_THAT(toString(**firstDifference(early, other)),
              HasSubstr("step 10: body #1: position.x is 0 in the first and 1"));
}

TEST_P(Replays, RecordingChangesNothing) {
  PhysicsWorld plain = playground();
  PhysicsWorld recorded = playground();
  const Recorder recorder = *Recorder::start(recorded, {.keyframeInterval = 7});
  EXPECT_TRUE(play(recorded, 60) == play(plain, 60));
}

TEST_P(Replays, HoldWritesFromListenersAndRollbacks) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld game = playground(30);
  const Snapshot earlier = *game.createSnapshot();
  play(game, 5);
  const Subscription kicking = game.on<CollisionStart>([&game](const CollisionStart& start) {
    game.body(start.b.body).applyImpulse({0, 0.1F});
  });
  Recorder recorder = *Recorder::start(game);
  play(game, 20, 9);
  ASSERT_TRUE(game.restoreSnapshot(earlier));
  play(game, 20);
  ASSERT_TRUE(game.restoreSnapshot(earlier, {Restore::Portable, false}));
  play(game, 20);
  EXPECT_TRUE(verifies(playerOf(finish(recorder))));
}

TEST_P(Replays, SeekInEitherDirection) {
  PhysicsWorld game = playground();
  Recorder recorder = *Recorder::start(game, {.keyframeInterval = 16});
  const std::uint64_t start = game.stateHash();
  const std::vector<Frame> frames = play(game, 64);
  ReplayPlayer player = playerOf(finish(recorder));
  for (const std::size_t position : {40U, 41U, 16U, 64U, 3U, 0U, 63U}) {
    ASSERT_TRUE(player.seek(position));
    EXPECT_EQ(player.position(), position);
    EXPECT_EQ(player.world().stateHash(), position > 0 ? frames[position - 1].stateHash : start);
  }
  EXPECT_THAT(player.seek(65).error().message, HasSubstr("at most 64"));
}

TEST_P(Replays, AreRefusedWithoutTheirHooksAndLawsAndNameTheStepWhereOneDiffers) {
  const auto lawFrom = [](double seconds) {
    return [seconds](const FieldSample& at) { return Vec3{at.time > seconds ? 1.0F : 0.0F, 0}; };
  };
  const ContactHook ice{"ice", [](PendingContact& contact) { contact.friction = 0; }};
  add(ground().with(&ColliderDesc::contactHook, true));
  add(crate({0, 0.5F}).moving({2, 0}));
  Recorder recorder = *Recorder::start(*world);
  step(5);
  world->setContactHook(ice);
  world->registerFieldLaw("gust", lawFrom(1));
  world->addField({.law = CustomField{"gust"}});
  step(40);
  const Replay replay = finish(recorder);
  EXPECT_THAT(replay.contactHooks(), testing::ElementsAre("ice"));
  EXPECT_THAT(replay.fieldLaws(), testing::ElementsAre("gust"));

  ReplayOptions options = playing();
  EXPECT_THAT(ReplayPlayer::create(replay, options).error().message, HasSubstr("\"ice\""));
  options.contactHooks = {ice};
  EXPECT_EQ(ReplayPlayer::create(replay, options).error().code, ErrorCode::Incompatible);
  options.fieldLaws["gust"] = lawFrom(1);
  EXPECT_TRUE(verifies(*ReplayPlayer::create(replay, options)));

  options.fieldLaws["gust"] = lawFrom(19.5 * kDt);  // step 21 is the first to begin after that
  ReplayPlayer player = *ReplayPlayer::create(replay, options);
  const Divergence divergence = player.verify()->value_or(Divergence{});
  EXPECT_EQ(divergence,
            (Divergence{21, 21, replay.steps()[20].stateHash, player.world().stateHash()}));
}

TEST_P(Replays, ThatWereCutShortPlayTheirWholeSteps) {
  add(ground());
  const RigidBody body = add(crate({0, 0.5F}));
  std::vector<std::byte> file;
  std::vector<std::size_t> ends;  // of the start, and of each step
  Recorder recorder =
      *Recorder::start(*world, {0, [&](std::span<const std::byte> bytes) {
                                  file.insert(file.end(), bytes.begin(), bytes.end());
                                  ends.push_back(file.size());
                                }});
  for (int count = 0; count < 4; ++count) {
    body.applyImpulse({1, 0});
    step();
  }
  EXPECT_TRUE(recorder.bytes().empty());
  EXPECT_THAT(Replay::fromBytes(std::span(file).first(ends[0] - 1)).error().message,
              HasSubstr("truncated"));
  for (std::size_t size = ends[0]; size <= file.size(); ++size) {
    const Replay replay = *Replay::fromBytes(std::span(file).first(size));
    EXPECT_FALSE(replay.complete());
    ASSERT_EQ(replay.steps().size() + 1,
              static_cast<std::size_t>(std::ranges::upper_bound(ends, size) - ends.begin()));
  }

  for (std::size_t size = ends[0]; size < file.size(); ++size) {
    std::vector<std::byte> zeroed(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(size));
    zeroed.resize(file.size());
    ASSERT_TRUE(Replay::fromBytes(zeroed)) << size;
  }
  std::vector<std::byte> afterPowerCut = file;
  std::fill(afterPowerCut.begin() + static_cast<std::ptrdiff_t>(ends[2]) + 30, afterPowerCut.end(),
            std::byte{});
  EXPECT_EQ(Replay::fromBytes(afterPowerCut)->steps().size(), 2U);
  EXPECT_TRUE(verifies(playerOf(*Replay::fromBytes(afterPowerCut))));
}

TEST_P(Replays, ThatAreDamagedAnywhereAreRefused) {
  add(ball());
  Recorder recorder = *Recorder::start(*world);
  step(3);
  recorder.stop();
  std::vector<std::byte> file(recorder.bytes().begin(), recorder.bytes().end());
  for (std::byte& byte : file) {
    const std::byte sound = byte;
    // A file that ends in zeros was cut short, so the damage must be something else.
    byte ^= sound == std::byte{0x40} ? std::byte{0x01} : std::byte{0x40};
    const Result<Replay> read = Replay::fromBytes(file);
    ASSERT_TRUE(!read && read.error().code == ErrorCode::CorruptData) << &byte - file.data();
    byte = sound;
  }
  EXPECT_THAT(Snapshot::fromBytes(file).error().message, HasSubstr("a replay, not a snapshot"));
  EXPECT_THAT(Replay::fromBytes(world->createSnapshot()->toBytes()).error().message,
              HasSubstr("a snapshot, not a replay"));
}

TEST_P(Replays, HaveOneRecorderAtATimeWhichMayOutliveItsWorld) {
  Recorder recorder = *Recorder::start(*world);
  EXPECT_TRUE(refused(Recorder::start(*world), ErrorCode::InvalidState, {"already"}));
  add(ball());
  EXPECT_TRUE(invalid(world->addBody(ball({kNan, 0}))));
  step(2);
  world.reset();
  EXPECT_FALSE(recorder.recording());
  EXPECT_TRUE(verifies(playerOf(*Replay::fromBytes(recorder.bytes()))));
}

TEST_P(Replays, OfTwoPeersNameTheFirstStepBodyAndFieldThatDiffer) {
  KEEL_NEEDS(Feature::ExactRestore);
  const auto record = [this](float kick, bool mispredicts, int tail = 10) {
    open(kWeightless);
    const RigidBody body = add(ball().with(&BodyDesc::name, "puck").sleepless());
    Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 4});
    step(10);
    if (const Snapshot confirmed = *world->createSnapshot(); mispredicts) {
      body.applyImpulse({0, 5});
      step(3);
      EXPECT_TRUE(world->restoreSnapshot(confirmed));
    }
    step(2);
    body.applyImpulse({kick, 0});
    step(tail);
    return playerOf(finish(recorder));
  };
  ReplayPlayer host = record(0, false);
  ReplayPlayer peer = record(0, true);
  ReplayPlayer desynced = record(60, true);
  ReplayPlayer shorter = record(0, false, 5);
  EXPECT_FALSE(*firstDifference(host, peer));
  EXPECT_THAT(
      toString(**firstDifference(host, desynced)),
      testing::StartsWith("step 13: body \"puck\" (#1): position.x is 0 in the first and 1"));
  EXPECT_THAT(toString(**firstDifference(host, shorter)),
              HasSubstr("the last step is 22 in the first and 17"));
}

TEST_P(Replays, ASinkMayReadTheWorldButNotWriteToIt) {
  const RigidBody body = add(ball());
  int calls = 0;
  const auto sink = [&](std::span<const std::byte>) {
    ++calls;
    EXPECT_NE(world->stateHash(), 0U);
    EXPECT_TRUE(refused(body.teleport({}), ErrorCode::InvalidState, {"a sink"}));
  };
  Recorder recorder = *Recorder::start(*world, {.sink = sink});
  step();
  recorder.stop();
  EXPECT_GE(calls, 2);
}

TEST_P(Replays, ADesyncIsNamedWheneverEachRecordingBeganAndWhateverEndedIt) {
  KEEL_NEEDS(Need::Determinism);
  const auto record = [&](bool early, float push) {
    open();
    std::optional<Recorder> recorder;
    if (early) recorder = *Recorder::start(*world);
    const RigidBody body = add(ball());
    if (!early) recorder = *Recorder::start(*world);
    step(4);
    body.applyImpulse({push, 0});
    step();
    if (early) world->removeBody(body);
    return playerOf(finish(*recorder));
  };
  ReplayPlayer host = record(true, 1);
  ReplayPlayer peer = record(false, 1);
  ReplayPlayer desynced = record(false, 2);
  EXPECT_FALSE(*firstDifference(host, peer));
  const Difference difference = firstDifference(host, desynced)->value();
  EXPECT_EQ(difference.stepCount, 5U);
  EXPECT_THAT(difference.field, HasSubstr(".x"));
}

}  // namespace
}  // namespace keel::conformance
