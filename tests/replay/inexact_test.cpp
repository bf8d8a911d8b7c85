// Saves and replays on a solver that has no exact restore, and whose results depend on its history.
#include "conformance/play_fixture.hpp"
#include "keel/replay.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

class InexactTest : public PlayTest {
 protected:
  static std::unique_ptr<SolverAdapter> makeInexact() {
    return std::make_unique<ForwardingAdapter>(GetParam().make(),
                                               std::make_shared<Tap>(Tap{.hidesState = true}));
  }

  std::unique_ptr<SolverAdapter> makeAdapter() override { return makeInexact(); }

  // Added to, edited and removed from, but never stepped.
  PhysicsWorld muchEdited(std::uint64_t game) {
    PhysicsWorld made = playground();
    for (std::uint64_t round = 0; round < 30; ++round) playInput(made, game * 100 + round);
    return made;
  }

  static ReplayPlayer playerOf(const Recorder& recorder) {
    return *ReplayPlayer::create(
        *Replay::fromBytes(recorder.bytes()),
        {.makeAdapter = makeInexact, .onDiagnostic = [](const Diagnostic&) {}});
  }
};

KEEL_SUITE_ON(WithoutExactRestore, InexactTest);

TEST_P(WithoutExactRestore, TheRefusalNamesWhatToUseInstead) {
  EXPECT_TRUE(refused(world->restoreSnapshot(*world->createSnapshot()), ErrorCode::Unsupported,
                      {"Restore::Portable", "a replay that begins before the first step"}));
}

TEST_P(WithoutExactRestore, AReplayFromBeforeTheFirstStepVerifiesHoweverTheLevelWasBuilt) {
  for (std::uint64_t game = 0; game < 4; ++game) {
    PhysicsWorld recorded = muchEdited(game);
    Recorder recorder = *Recorder::start(recorded);
    PhysicsWorld unrecorded = muchEdited(game);
    EXPECT_TRUE(play(recorded, 90, game) == play(unrecorded, 90, game));
    recorder.stop();

    ReplayPlayer player = playerOf(recorder);
    EXPECT_TRUE(player.exact());
    EXPECT_EQ(*player.verify(), std::nullopt);
    ASSERT_TRUE(player.seek(40));
    EXPECT_EQ(player.world().stateHash(), player.replay().steps()[39].stateHash);
  }
}

TEST_P(WithoutExactRestore, SoDoesOneOfALevelThatWasOnlyAdded) {
  add(ground());
  for (int at = 0; at < 40; ++at)
    add(crate({0.3F * static_cast<float>(at % 5), 1.1F * static_cast<float>(at + 1)}));
  Recorder recorder = *Recorder::start(*world);
  run(3);
  recorder.stop();
  EXPECT_EQ(*playerOf(recorder).verify(), std::nullopt);
}

TEST_P(WithoutExactRestore, ALaterStartIsMarkedApproximateAndPlaysToItsEnd) {
  PhysicsWorld recorded = playground(30);
  Recorder recorder = *Recorder::start(recorded);
  play(recorded, 20);
  recorder.stop();
  ReplayPlayer player = playerOf(recorder);
  EXPECT_FALSE(player.exact());
  ASSERT_TRUE(player.seek(20));
  EXPECT_EQ(player.world().stepCount(), 50U);
}

TEST_P(WithoutExactRestore, APortableRestoreGoesOnAlikeWhateverTheWorldHeld) {
  const Snapshot saved = *playground(40).createSnapshot();
  PhysicsWorld fresh = emptyWorld();
  PhysicsWorld used = playground(70);
  for (PhysicsWorld* each : {&fresh, &used})
    ASSERT_TRUE(each->restoreSnapshot(saved, {.mode = Restore::Portable, .rewindIds = true}));
  EXPECT_TRUE(play(fresh, 60) == play(used, 60));
}

}  // namespace
}  // namespace keel::conformance
