// What each version of the formats wrote still opens whole. The files beside this one never change.
//
// They hold the seeded game. For a new version, raise kNewest: the test then writes that version's
// files, and fails until they are there.
#include <fstream>

#include "conformance/play_fixture.hpp"
#include "keel/difference.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/io/shape_files.hpp"
#include "keel/io/state_files.hpp"
#include "keel/net/match_player.hpp"
#include "shapes/samples.hpp"

namespace keel::conformance {
namespace {

constexpr int kNewest = 2;
constexpr int kStepsBefore = 70;
constexpr int kStepsRecorded = 40;

class StoredFileTest : public PlayTest {
 protected:
  static std::filesystem::path storedFile(int version, const char* extension) {
    const std::string name = "v" + std::to_string(version) + (planar() ? "_2d" : "_3d") + extension;
    return std::filesystem::path(KEEL_FORMAT_FILES) / name;
  }

  static std::vector<std::byte> bytesOf(const std::filesystem::path& file) {
    std::vector<std::byte> bytes(static_cast<std::size_t>(std::filesystem::file_size(file)));
    std::ifstream(file, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
  }

  // As text, with whatever a scene cannot say taken out.
  static std::string descriptionsIn(PhysicsWorld& game) {
    for (const BodyId id : game.characters()) {
      const RigidBody body = game.body(id);
      while (!body.joints().empty()) game.removeJoint(body.joints().front());
      while (!body.ignoredBodies().empty()) body.ignore(body.ignoredBodies().front(), false);
    }
    return *io::formatScene(*io::sceneOf(game));
  }

  void writeNewest() {
    PhysicsWorld game = playground(kStepsBefore);
    io::FileRecorder recorder =
        *io::FileRecorder::start(game, storedFile(kNewest, ".replay"), {25});
    play(game, kStepsRecorded);
    playInput(game, 4);
    ASSERT_TRUE(recorder.finish() &&
                io::writeSnapshot(storedFile(kNewest, ".snapshot"), *game.createSnapshot()));
    const std::vector<std::byte> delta =
        game.createSnapshot()->toDelta(io::readReplay(storedFile(kNewest, ".replay"))->start());
    std::ofstream(storedFile(kNewest, ".delta"), std::ios::binary)
        .write(reinterpret_cast<const char*>(delta.data()), std::ssize(delta));
    ASSERT_TRUE(
        io::writeScene(storedFile(kNewest, ".json"), *io::parseScene(descriptionsIn(game))));
    ASSERT_TRUE(io::writeShape(storedFile(kNewest, ".keelshape"), game, patchedGround(planar())));
  }
};

KEEL_SUITE_ON(StoredFiles, StoredFileTest);

TEST_P(StoredFiles, ThereAreSomeForTheVersionThatIsWritten) {
  EXPECT_EQ(std::to_integer<int>(world->createSnapshot()->toBytes().at(8)), kNewest);
  if (exists(storedFile(kNewest, ".snapshot"))) return;
  writeNewest();
  FAIL() << "wrote " << storedFile(kNewest, ".*") << "; add them to the project";
}

TEST_P(StoredFiles, ASnapshotHoldsWhatItsSceneFileSays) {
  for (int version = 1; version <= kNewest; ++version) {
    const Snapshot snapshot = *io::readSnapshot(storedFile(version, ".snapshot"));
    EXPECT_EQ(snapshot.stepCount(), kStepsBefore + kStepsRecorded);
    WorldOptions options = snapshot.options();
    options.onDiagnostic = [](const Diagnostic&) {};
    PhysicsWorld game = *PhysicsWorld::create(makeAdapter(), options);
    const bool isOwn = snapshot.adapterName() == game.adapter().name() &&
                       snapshot.adapterVersion() == game.adapter().version();
    ASSERT_TRUE(
        game.restoreSnapshot(snapshot, {.mode = isOwn ? Restore::Exact : Restore::Portable}));
    EXPECT_EQ(game.stateHash(), snapshot.stateHash());
    EXPECT_EQ(descriptionsIn(game), *io::formatScene(*io::readScene(storedFile(version, ".json"))));
    EXPECT_TRUE(game.step(kDt));
  }
}

TEST_P(StoredFiles, ADeltaLeadsFromTheReplaysStartToTheSnapshot) {
  for (int version = 2; version <= kNewest; ++version) {
    const Snapshot base = io::readReplay(storedFile(version, ".replay"))->start();
    const Snapshot made = Snapshot::fromDelta(bytesOf(storedFile(version, ".delta")), base).value();
    EXPECT_TRUE(made.toBytes() == io::readSnapshot(storedFile(version, ".snapshot"))->toBytes());
  }
}

// Two players add their input to a sum for 20 frames, and the second leaves after 12.
TEST_P(StoredFiles, AMatchPlaysToItsEnd) {
  KEEL_NEEDS(Dimension::Two, Feature::ExactRestore);
  std::int32_t sum = 0;
  const auto addUp = [&sum](const net::Frame<std::int16_t>& frame) {
    sum += frame.input(0) + frame.input(1);
  };
  const auto timeline = net::Timeline<std::int16_t>::create(
      *world, {.advance = addUp, .state = [&sum](net::Archive& archive) { archive("sum", sum); }});
  net::MatchPlayer player =
      net::MatchPlayer::open(*timeline, bytesOf(storedFile(2, ".match"))).value();
  ASSERT_TRUE(player.seek(20));
  EXPECT_TRUE(player.atEnd());
  EXPECT_EQ(player.divergence(), std::nullopt);
  EXPECT_EQ(sum, 19 * 20 / 2 + 12 * 1000);
}

TEST_P(StoredFiles, AShapeOpensOnAnySolver) {
  for (int version = 2; version <= kNewest; ++version) {
    const Shape shape = io::readShape(storedFile(version, ".keelshape")).value();
    EXPECT_EQ(shape, patchedGround(planar()));
    add(fixed(shape));
    EXPECT_NEAR(world->raycast({{3.5F, 2, planar() ? 0 : 0.5F}, {0, -1}}).value().distance, 2,
                0.2F);
  }
}

TEST_P(StoredFiles, AnOlderSnapshotIsWrittenAgainWithNothingLost) {
  const Snapshot old = *io::readSnapshot(storedFile(1, ".snapshot"));
  const std::vector<std::byte> bytes = old.toBytes();
  EXPECT_EQ(std::to_integer<int>(bytes.at(8)), kNewest);
  EXPECT_FALSE(firstDifference(old, *Snapshot::fromBytes(bytes)));
}

TEST_P(StoredFiles, WhatVersionOneCalledDisabledIsAutomatic) {
  const Snapshot saved = *io::readSnapshot(storedFile(1, ".snapshot"));
  for (const Snapshot& old : {saved, io::readReplay(storedFile(1, ".replay"))->start()}) {
    WorldOptions options = old.options();
    options.onDiagnostic = [](const Diagnostic&) {};
    PhysicsWorld game = *PhysicsWorld::create(makeAdapter(), options);
    ASSERT_TRUE(game.restoreSnapshot(old, {Restore::Portable}));
    std::set<CcdMode> modes;
    for (const BodyId id : game.bodies()) modes.insert(game.body(id).desc().ccd);
    EXPECT_THAT(modes, testing::ElementsAre(CcdMode::Automatic, CcdMode::Swept));
  }
}

// It is examples/scenes/demo_2d.json after 40 steps. The other 2D files are from Box2D 2.4.
TEST_P(StoredFiles, ASaveFromBox2d3LoadsPortably) {
  KEEL_NEEDS(Dimension::Two);
  const Snapshot snapshot = *io::readSnapshot(storedFile(1, "_box2d3.snapshot"));
  EXPECT_EQ(snapshot.adapterName(), "box2d3");
  ASSERT_TRUE(world->restoreSnapshot(snapshot, {Restore::Portable}));
  EXPECT_EQ(world->stateHash(), snapshot.stateHash());
  for (int done = 0; done < 120; ++done) ASSERT_TRUE(world->step(kDt));
  for (const BodyId id : world->bodies()) EXPECT_GT(world->body(id).position().y, -1);
}

// Its hashes are not compared, since another machine's C library may round otherwise.
TEST_P(StoredFiles, AReplayPlaysEveryWriteAndKeyframe) {
  for (int version = 1; version <= kNewest; ++version) {
    const Replay replay = *io::readReplay(storedFile(version, ".replay"));
    ASSERT_TRUE(replay.complete() && replay.steps().size() == kStepsRecorded);
    ReplayPlayer player = *ReplayPlayer::create(
        replay, {.makeAdapter = GetParam().make, .onDiagnostic = [](const Diagnostic&) {}});
    while (!player.atEnd()) ASSERT_TRUE(player.step());
    EXPECT_EQ(player.world().stepCount(), kStepsBefore + kStepsRecorded);
    ASSERT_TRUE(player.seek(25));
    EXPECT_EQ(player.world().stepCount(), kStepsBefore + 25);
    if (player.world().adapter().version() == replay.start().adapterVersion()) {
      EXPECT_EQ(player.world().stateHash(), replay.steps()[24].stateHash);
    }
  }
}

TEST_P(StoredFiles, AnEarlierReleasesReplayPlaysToItsEndAndSaysSoInsteadOfDiverging) {
  EXPECT_FALSE(io::readReplay(storedFile(kNewest, ".replay"))->fromEarlierRelease());
  const Replay replay = *io::readReplay(storedFile(1, ".replay"));
  EXPECT_TRUE(replay.fromEarlierRelease());
  std::string told;
  const auto note = [&told](const Diagnostic& diagnostic) { told += diagnostic.message; };
  ReplayPlayer player =
      *ReplayPlayer::create(replay, {.makeAdapter = GetParam().make, .onDiagnostic = note});
  EXPECT_THAT(told, testing::HasSubstr("from an earlier release"));
  EXPECT_FALSE(player.exact());

  ASSERT_TRUE(player.world().setGravity({0, -1}));  // makes every later hash differ
  EXPECT_FALSE(player.verify().value());
  EXPECT_TRUE(player.atEnd());
  EXPECT_NE(player.world().stateHash(), replay.steps().back().stateHash);
}

}  // namespace
}  // namespace keel::conformance
