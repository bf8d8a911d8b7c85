// Saving, loading, recording, replaying and comparing from the command line. Each command is a
// process of its own.
#include "keel/io/state_files.hpp"

#include "cli/command.hpp"
#include "io/file_size_limit.hpp"

namespace keel::conformance {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class StateFileTest : public WorldTest {
 protected:
  fs::path path(const std::string& name) const { return folder_.path().parent_path() / name; }
  std::string file(const std::string& name) const { return " " + inQuotes(path(name)); }

  static std::string scene() {
    return " " + inQuotes(fs::path(KEEL_SCENES) / (planar() ? "bridge_2d.json" : "crane_3d.json"));
  }

  static std::string succeed(const std::string& arguments) {
    const Outcome outcome = command(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err << outcome.out;
    return outcome.out;
  }

 private:
  ScratchFile folder_{""};
};

KEEL_SUITE_ON(StateFiles, StateFileTest);

TEST_P(StateFiles, ARunThatIsSavedAndLoadedEndsLikeOneThatIsNot) {
  KEEL_NEEDS(Feature::ExactRestore);
  succeed("run" + scene() + " --steps 120 --save" + file("whole"));
  succeed("run" + scene() + " --steps 50 --save" + file("half"));
  succeed("run --load" + file("half") + " --steps 70 --save" + file("resumed"));
  succeed("run" + scene() + " --load" + file("half") + " --steps 70 --save" + file("half"));
  EXPECT_EQ(succeed("diff" + file("whole") + file("resumed")), "no difference\n");
  EXPECT_EQ(succeed("diff --json" + file("whole") + file("half")), "{\"same\": true}\n");
  EXPECT_FALSE(fs::exists(path("half.partial")));
  EXPECT_THAT(succeed("run --portable --steps 1 --json --load" + file("half")),
              HasSubstr("\"steps\": 121"));
}

TEST_P(StateFiles, ARecordingVerifiesAndGivesAnyOfItsSteps) {
  succeed("run" + scene() + " --steps 90 --record" + file("run"));
  succeed("run" + scene() + " --steps 40 --save" + file("forty"));
  EXPECT_THAT(succeed("replay" + file("run")), HasSubstr("all 90 steps match"));
  EXPECT_THAT(succeed("replay --json --to 40" + file("run") + " --save" + file("played")),
              HasSubstr("\"verified\": true"));
  succeed("diff" + file("forty") + file("played"));
  succeed("diff" + file("run") + file("forty"));
  expectBadInput(command("replay --to 91" + file("run")), "it goes from 0 to 90");
}

TEST_P(StateFiles, AnEarlierReleasesReplayPlaysToItsEndAndIsNeitherVerifiedNorAFailure) {
  const std::string old =
      " " + inQuotes(fs::path(KEEL_FORMAT_FILES) / (planar() ? "v1_2d.replay" : "v1_3d.replay"));
  EXPECT_THAT(succeed("replay" + old),
              HasSubstr("40 steps, unchecked: the recording is from an earlier release"));
  EXPECT_THAT(
      succeed("replay --json" + old),
      HasSubstr(
          R"("verified": false, "complete": true, "divergedAt": null, "earlierRelease": true)"));
  succeed("run" + scene() + " --steps 9 --record" + file("new"));
  expectBadInput(command("diff" + old + file("new")), "from an earlier release");
}

TEST_P(StateFiles, ADifferenceIsAFailedCheckThatNamesTheStepBodyAndField) {
  succeed("run" + scene() + " --steps 9 --record" + file("a"));
  succeed("run" + scene() + " --steps 9 --dt 0.02 --record" + file("b"));
  const Outcome outcome = command("diff" + file("a") + file("b"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("^step 1: body \".*: position.. is .* in the first and"));
}

TEST_P(StateFiles, AWriteThatWasNotRecordedIsFoundAtItsStep) {
  add(ball());
  io::FileRecorder recorder = *io::FileRecorder::start(*world, path("run"));
  step(6);
  const_cast<SolverAdapter&>(world->adapter()).setGravity({});
  step(6);
  ASSERT_TRUE(recorder.finish());
  const Outcome outcome = command("replay" + file("run"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("diverged  at step 7"));
}

TEST_P(StateFiles, TheOldFileStandsUntilARecordingEndsAndThePartialOnePlays) {
  add(ball());
  ASSERT_TRUE(io::writeSnapshot(path("run"), *world->createSnapshot()));
  io::FileRecorder recorder = *io::FileRecorder::start(*world, path("run"));
  step(12);
  EXPECT_TRUE(io::readSnapshot(path("run")));
  const Outcome outcome = command("replay" + file("run.partial"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("cut short, after 12 whole steps"));
  ASSERT_TRUE(io::writeSnapshot(path("run"), *world->createSnapshot())) << "a second writer";
  ASSERT_TRUE(recorder.finish());
  EXPECT_TRUE(io::readReplay(path("run"))->complete());
}

TEST_P(StateFiles, ARecordingThatFillsTheDiskIsReportedOnceAndCostsTheRunNoOtherOutput) {
  succeed("run" + scene() + " --steps 0 --record" + file("start"));
  const Outcome full = [&] {
    const FileSizeLimit limit(fs::file_size(path("start")) + 15'000);
    return command("run" + scene() + " --record" + file("run") + " --save" + file("end"));
  }();
  expectBadInput(full, "run.partial");
  EXPECT_EQ(io::readSnapshot(path("end"))->stepCount(), 600U);
  const Outcome played = command("replay" + file("run.partial"));
  EXPECT_EQ(played.status, 0);
  EXPECT_THAT(played.err, HasSubstr("cut short"));
}

TEST_P(StateFiles, AFileIsReplacedThroughALinkAndKeepsItsPermissions) {
  ASSERT_TRUE(io::writeSnapshot(path("save"), *world->createSnapshot()));
  fs::permissions(path("save"), fs::perms::owner_all);
  fs::create_symlink("save", path("link"));
  step();
  ASSERT_TRUE(io::writeSnapshot(path("link"), *world->createSnapshot()));
  EXPECT_EQ(io::readSnapshot(path("save"))->stepCount(), 1U);
  EXPECT_EQ(fs::status(path("save")).permissions(), fs::perms::owner_all);
}

TEST_P(StateFiles, ARunCanBeDrawn) {
  const ScratchFile picture("");
  succeed("run" + scene() + " --steps 30 --svg " + inQuotes(picture.path()));
  EXPECT_THAT(picture.text(), testing::AllOf(testing::StartsWith("<svg "),
                                             HasSubstr("class=\"trail\""), HasSubstr("<title>")));
}

TEST_P(StateFiles, BadFilesAndPathsAreBadInput) {
  world->setContactHook({"ice", [](PendingContact&) {}});
  {
    const io::FileRecorder recorder = *io::FileRecorder::start(*world, path("hooked"));
    step();
  }
  ASSERT_TRUE(io::writeSnapshot(path("cut"), *world->createSnapshot()));
  fs::resize_file(path("cut"), 100);
  expectBadInput(command("replay" + file("hooked")), "\"ice\"");
  expectBadInput(command("run --load" + file("cut")), "truncated");
  expectBadInput(command("run --load" + file("hooked")), "a replay, not a snapshot");
  expectBadInput(command("replay" + scene()), "not a Keel replay");
  expectBadInput(command("diff" + file("hooked") + file("missing")), "cannot be read");
  expectBadInput(command("run" + scene() + " --steps 1 --save" + file("no/folder")),
                 "cannot be written");
  expectBadInput(command("run" + scene() + " --record" + file("")), "cannot be written");
}

TEST_P(StateFiles, ABadOutputIsRefusedBeforeAnythingIsWritten) {
  const std::string run = "run" + scene() + " --steps 1 --record" + file("kept");
  expectBadInput(command(run + " --save" + file("kept")), "same file as --record");
  expectBadInput(command(run + " --svg" + file("nowhere/x.svg")), "folder does not exist");
  expectBadInput(command(run + " --save \"\""), "--save");
  EXPECT_FALSE(exists(path("kept")));

  succeed(run);
  expectBadInput(command("replay" + file("kept") + " --save" + file("./kept")),
                 "same file as FILE");
  succeed("replay" + file("kept"));
}

TEST_P(StateFiles, AReplayAndAResumedRunReportWhatBrokeAndFell) {
  KEEL_NEEDS(Dimension::Two);
  const std::string whole = succeed("run" + scene() + " --record" + file("whole"));
  const std::size_t fell = whole.find("\nfell");
  const std::size_t broke = whole.find("\nbroke");
  const auto lineAt = [&](std::size_t at) {
    return whole.substr(at, whole.find('\n', at + 1) - at);
  };
  EXPECT_THAT(succeed("replay" + file("whole")),
              testing::AllOf(HasSubstr(lineAt(fell)), HasSubstr(lineAt(broke))));

  const std::string step = lineAt(fell).substr(lineAt(fell).rfind(' '));
  succeed("run" + scene() + " --steps" + step + " --save" + file("falling"));
  EXPECT_THAT(succeed("run --portable --steps 5 --load" + file("falling")),
              HasSubstr(lineAt(fell)));
}

}  // namespace
}  // namespace keel::conformance
