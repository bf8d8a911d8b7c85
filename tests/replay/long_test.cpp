// A recording's size follows what happened in it, and playing it takes bounded memory.
#include <algorithm>
#include <cmath>

#include "conformance/play_fixture.hpp"
#include "keel/difference.hpp"
#include "keel/memory.hpp"
#include "keel/replay.hpp"

namespace keel::conformance {
namespace {

class LongReplayTest : public PlayTest {
 protected:
  using Bytes = std::vector<std::byte>;

  // An idle step takes 30 bytes, and its share of a keyframe a few more.
  static constexpr std::size_t kIdleStepBytes = 40;

  void addLevel(int blocks) {
    std::vector<BodyDesc> level;
    level.reserve(static_cast<std::size_t>(blocks));
    for (int at = 0; at < blocks; ++at)
      level.push_back(fixed(box(0.5F, 0.5F), {2 * static_cast<float>(at), -50}));
    ASSERT_TRUE(world->addBodies(level));
  }

  // Returns how many bytes `work` adds to the recording.
  template <class F>
  static std::size_t growthOf(const Recorder& recorder, F&& work) {
    const std::size_t before = recorder.bytes().size();
    work();
    return recorder.bytes().size() - before;
  }

  std::size_t sizeOfWorld() { return world->createSnapshot()->toBytes().size(); }

  static ReplaySource sourceOf(const Bytes& file) {
    return {file.size(), [&file](std::uint64_t offset, std::span<std::byte> into) {
              std::copy_n(&file.at(offset), into.size(), into.begin());
              return Result<>();
            }};
  }

  static ReplayPlayer playerFor(const Replay& replay) {
    return *ReplayPlayer::create(
        replay, {.makeAdapter = GetParam().make, .onDiagnostic = [](const Diagnostic&) {}});
  }

  static testing::AssertionResult playsWhole(std::span<const std::byte> bytes, std::size_t steps) {
    ReplayPlayer player = playerFor(*Replay::fromBytes(bytes));
    return testing::AssertionResult(!*player.verify() && player.position() == steps)
           << "it stopped after " << player.position() << " steps";
  }
};

KEEL_SUITE_ON(LongReplays, LongReplayTest);

TEST_P(LongReplays, OfAnIdleLevelRecordAlmostNothing) {
  addLevel(300);
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 50});
  step(200);
  EXPECT_LT(growthOf(recorder, [this] { step(500); }), 500 * kIdleStepBytes);
  EXPECT_TRUE(playsWhole(recorder.bytes(), 700));
}

TEST_P(LongReplays, DoNotRepeatALevelThatWasAddedOrRemovedWhileRecording) {
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 50});
  addLevel(300);
  step(200);
  EXPECT_LT(growthOf(recorder, [this] { step(200); }), 200 * kIdleStepBytes);
  world->removeBodies(world->bodies());
  step(1000);
  EXPECT_LT(growthOf(recorder, [this] { step(200); }), 200 * kIdleStepBytes);
  EXPECT_TRUE(playsWhole(recorder.bytes(), 1600));
}

TEST_P(LongReplays, OfABusyCornerDoNotRepeatTheLevelInKeyframesOrRollbacks) {
  KEEL_NEEDS(Feature::ExactRestore);
  open(kWeightless);
  addLevel(1000);
  for (const float y : {0.0F, 2.0F, 4.0F}) add(ball({0, y}).moving({1, 0}).spinning(1));
  step();
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 10});
  EXPECT_LT(growthOf(recorder, [this] { step(100); }), sizeOfWorld() / 2) << "ten keyframes";
  const auto rollBack = [this] {
    for (int count = 0; count < 10; ++count) {
      const Snapshot confirmed = *world->createSnapshot();
      step();
      ASSERT_TRUE(world->restoreSnapshot(confirmed));
      step();
    }
  };
  EXPECT_LT(growthOf(recorder, rollBack), sizeOfWorld() / 2) << "ten restores";
  EXPECT_TRUE(playsWhole(recorder.bytes(), 120));
}

TEST_P(LongReplays, HaveInEachKeyframeAllThatTheWorldHad) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld game = playground();
  const Snapshot saved = throughBytes(*game.createSnapshot());
  Recorder recorder = *Recorder::start(game, {.keyframeInterval = 3});
  std::vector<Bytes> worlds;
  for (int keyframe = 1; keyframe <= 30; ++keyframe) {
    if (keyframe == 20) {
      ASSERT_TRUE(game.restoreSnapshot(saved));
    }
    play(game, 3);
    worlds.push_back(game.createSnapshot()->toBytes());
  }
  ReplayPlayer player = playerFor(*Replay::fromBytes(recorder.bytes()));
  ASSERT_FALSE(*player.verify());
  for (std::size_t keyframe = worlds.size() - 1; keyframe > 0; --keyframe) {
    ASSERT_TRUE(player.seek(3 * keyframe));
    ASSERT_TRUE(player.world().createSnapshot()->toBytes() == worlds[keyframe - 1]) << keyframe;
  }
}

TEST_P(LongReplays, PlayAndSeekWithoutHoldingTheirBytes) {
  constexpr std::size_t kSteps = 1000;
  open(kWeightless);
  const RigidBody body = add(ball().moving({0.1F, 0}).sleepless());
  Bytes file;
  const auto append = [&file](std::span<const std::byte> bytes) {
    file.insert(file.end(), bytes.begin(), bytes.end());
  };
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 100, .sink = append});
  std::vector<std::uint64_t> hashes;
  hashes.reserve(kSteps);
  for (std::size_t done = 0; done < kSteps; ++done) {
    world->removeMaterial(*world->addMaterial({.name = std::string(4000, 'n')}));
    step();
    hashes.push_back(world->stateHash());
  }
  recorder.stop();

  const std::size_t before = memoryInUse().keel;
  const Replay replay = *Replay::open(sourceOf(file));
  ReplayPlayer player = playerFor(replay);
  EXPECT_EQ(replay.length(), kSteps);
  EXPECT_FALSE(*player.verify());
  for (const std::size_t position : {1U, 999U, 500U, 499U, 723U}) {
    ASSERT_TRUE(player.seek(position));
    EXPECT_EQ(player.world().stateHash(), hashes[position - 1]);
  }
  ASSERT_TRUE(player.seek(kSteps));
  EXPECT_EQ(player.world().body(body.id()).position(), body.position());
  EXPECT_LT(memoryInUse().keel - before, file.size() / 4);
}

TEST_P(LongReplays, ReadAShapeAgainThatWasUnusedForLong) {
  KEEL_NEEDS(planar() ? ShapeType::Polyline : ShapeType::TriangleMesh);
  const auto levelNumber = [](int number) {
    std::vector<Vec3> points;
    points.reserve(4000);
    for (float x = 0; x < 4000; ++x)
      points.push_back({x, static_cast<float>(number) + std::fmod(x, 2.0F)});
    return fixed(planar() ? Shape(Polyline{points}) : Shape(TriangleMesh{points, {0, 1, 2}}))
        .with(&BodyDesc::enabled, false);
  };
  Recorder recorder = *Recorder::start(*world, {.keyframeInterval = 7});
  for (int count = 0; count < 60; ++count) {  // 50 different shapes, of 48 KB each
    world->removeBodies(world->bodies());
    add(levelNumber(count % 50));
    step();
  }
  EXPECT_TRUE(playsWhole(recorder.bytes(), 60));
  ReplayPlayer player = playerFor(*Replay::fromBytes(recorder.bytes()));
  for (const int position : {57, 22, 50, 8}) {
    ASSERT_TRUE(player.seek(static_cast<std::size_t>(position)));
    const RigidBody level = player.world().body(player.world().bodies().at(0));
    EXPECT_TRUE(level.desc().colliders == levelNumber((position - 1) % 50).colliders) << position;
  }
}

TEST_P(LongReplays, ListTheirStepsOneAtATime) {
  Recorder recorder = *Recorder::start(*world);
  for (const float dt : {kDt, kDt, 2 * kDt, kDt}) step(1, dt);
  std::vector<float> seen;
  const Replay replay = *Replay::fromBytes(recorder.bytes());
  EXPECT_TRUE(replay.forEachStep([&seen](const ReplayStep& each) {
    seen.push_back(each.dt);
    return each.stepCount < 3;
  }));
  EXPECT_THAT(seen, testing::ElementsAre(kDt, kDt, 2 * kDt));
}

TEST_P(LongReplays, FailWhenTheirSourceDoesOrHasChanged) {
  add(ball());
  Recorder recorder = *Recorder::start(*world);
  step(10);
  Bytes file(recorder.bytes().begin(), recorder.bytes().end());
  const auto unplugged = [](std::uint64_t, std::span<std::byte>) {
    return Result<>({ErrorCode::InvalidState, "unplugged"});
  };
  EXPECT_THAT(Replay::open({file.size(), unplugged}).error().message,
              testing::HasSubstr("unplugged"));
  EXPECT_EQ(Replay::open({}).error().code, ErrorCode::InvalidArgument);

  const Replay replay = *Replay::open(sourceOf(file));
  file[file.size() - 10] ^= std::byte{1};
  ReplayPlayer player = playerFor(replay);
  EXPECT_EQ(player.verify().error().code, ErrorCode::CorruptData);
  EXPECT_EQ(player.position(), 9U);
  EXPECT_EQ(replay.forEachStep([](const ReplayStep&) { return true; }).error().code,
            ErrorCode::CorruptData);
}

TEST_P(LongReplays, EndAndSaySoInTheStepWhereTheirSinkFails) {
  add(ball());
  Bytes file;
  bool isFull = false;
  const auto append = [&](std::span<const std::byte> bytes) -> Result<> {
    if (isFull) return Error{ErrorCode::LimitExceeded, "no room"};
    file.insert(file.end(), bytes.begin(), bytes.end());
    return {};
  };
  Recorder recorder = *Recorder::start(*world, {.checkedSink = append});
  step(5);
  EXPECT_TRUE(recorder.status());
  isFull = true;
  EXPECT_TRUE(world->step(kDt));
  EXPECT_TRUE(reported(ErrorCode::LimitExceeded, {"at step 6", "no room"}));
  EXPECT_FALSE(recorder.recording());
  EXPECT_EQ(recorder.status().error().message, "no room");
  EXPECT_TRUE(refused(Recorder::start(*world, {.checkedSink = append}), ErrorCode::LimitExceeded));

  isFull = false;
  step(5);
  recorder.stop();
  EXPECT_TRUE(playsWhole(file, 5));
  EXPECT_TRUE(invalid(Recorder::start(*world, {0, append, append}), {"only one"}));
}

}  // namespace
}  // namespace keel::conformance
