// A write that fails is reported, and loses nothing that was there before it.
#include "conformance/fixture.hpp"
#include "io/file_size_limit.hpp"
#include "io/scratch_file.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/io/state_files.hpp"
#include "keel/io/svg.hpp"

namespace keel::conformance {
namespace {

class FullDiskTest : public WorldTest {
 protected:
  std::filesystem::path partial() const { return std::filesystem::path(old.path()) += ".partial"; }

  ScratchFile old{"old"};
};

KEEL_SUITE_ON(FullDisk, FullDiskTest);

TEST_P(FullDisk, EndsARecordingInThatStepAndKeepsTheStepsBefore) {
  const RigidBody body = add(ball());
  for (const std::uintmax_t room : {0U, 3U, 13U, 25U}) {  // at, and within, the next step's bytes
    io::FileRecorder recorder = *io::FileRecorder::start(*world, old.path());
    step(20);
    const Vec3 lastRecorded = body.position();
    EXPECT_TRUE(recorder.status());
    {
      const FileSizeLimit limit(file_size(partial()) + room);
      step();
    }
    EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"cannot be written", "scene.json.partial"}));
    EXPECT_FALSE(recorder.status());
    step(5);  // with room again
    EXPECT_THAT(recorder.finish().error().message, testing::HasSubstr("is kept in"));
    EXPECT_EQ(old.text(), "old");

    ReplayPlayer player = *ReplayPlayer::create(*io::readReplay(partial()), {GetParam().make});
    EXPECT_FALSE(player.replay().complete());
    ASSERT_EQ(player.replay().length(), 20U);
    ASSERT_TRUE(player.seek(20));
    EXPECT_THAT(player.world().body(body.id()).position(), isNear(lastRecorded));
    remove(partial());
  }
}

TEST_P(FullDisk, AtTheEndOfARecordingIsReportedEvenByItsDestructor) {
  std::optional<io::FileRecorder> recorder = *io::FileRecorder::start(*world, old.path());
  step(3);
  {
    const FileSizeLimit limit(file_size(partial()));
    recorder.reset();
  }
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"is kept in"}));
  EXPECT_EQ(io::readReplay(partial())->length(), 3U);
}

TEST_P(FullDisk, FailsEveryWriterAndLeavesOnlyTheOldFile) {
  add(ball());
  std::vector<bool> succeeded;
  {
    const FileSizeLimit limit(20);
    succeeded = {io::writeSnapshot(old.path(), *world->createSnapshot()).ok(),
                 io::writeScene(old.path(), *io::sceneOf(*world)).ok(),
                 io::writeSvg(old.path(), *world).ok(),
                 io::FileRecorder::start(*world, old.path()).ok()};
  }
  EXPECT_THAT(succeeded, testing::Each(false));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"cannot be written"}));
  EXPECT_EQ(old.text(), "old");
  EXPECT_FALSE(exists(partial()));
}

}  // namespace
}  // namespace keel::conformance
