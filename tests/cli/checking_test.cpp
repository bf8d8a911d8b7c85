// Testing a level with the `keel` command: scripts, their reports, and comparisons.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"

namespace keel::conformance {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class CheckingTest : public WorldTest {
 protected:
  std::filesystem::path path(const std::string& name) const {
    return folder_.path().parent_path() / name;
  }
  std::string file(const std::string& name) const { return " " + inQuotes(path(name)); }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name)) << text;
    return file(name);
  }

  /// A stone falls through a gate and out of the world, beside a hero on a floor.
  std::string level(const std::string& name, const std::string& first = "",
                    const std::string& x = "5") const {
    const std::string shape = R"("shape": {"type": "capsule", "radius": 1, "halfHeight": 0})";
    return write(
        name, std::string(R"({"destroyBelowHeight": -20, "dimension": )") + (planar() ? "2" : "3") +
                  R"(, "characters": [{"name": "hero", "position": [0, 1.1, 0]}], "bodies": [)" +
                  first + R"({"name": "floor", "colliders": [{)" + shape + R"(}]},
           {"name": "gate", "position": [5, -4, 0], "colliders": [{"sensor": true, )" +
                  shape + R"(}]},
           {"name": "stone", "type": "dynamic", "mass": 1, "position": [)" +
                  x + R"(, 0, 0], "colliders": [{)" + shape + "}]}]}");
  }

 private:
  ScratchFile folder_{""};
};

KEEL_SUITE_ON(Checking, CheckingTest);

TEST_P(Checking, AFailedExpectationExitsWithOneAndGivesTheStepAndTheValue) {
  const std::string run =
      "run" + level("level.json") + " --junit" + file("report.xml") + " --input";
  const Outcome good =
      command(run + write("good.json",
                          R"({"steps": 60, "expect": [{"type": "enters", "sensor": "gate"}]})"));
  EXPECT_EQ(good.status, 0) << good.err;
  EXPECT_THAT(good.out,
              testing::AllOf(HasSubstr("steps     60:"), HasSubstr("expected  1 of 1 met")));

  const std::string bad = write("bad.json", R"({"expect": [
    {"name": "<slow>", "type": "speed", "body": "stone", "max": 1, "at": 60}]})");
  const Outcome failed = command(run + bad);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("failed    line 2: <slow>: in step 60, its speed was 9.8"));
  std::ifstream report(path("report.xml"));
  EXPECT_THAT(std::string(std::istreambuf_iterator<char>(report), {}),
              testing::AllOf(HasSubstr(R"(tests="2" failures="1")"), HasSubstr("&#60;slow&#62;")));
  const json result = json::parse(command(run + bad + " --json").out).at("expectations").at(0);
  EXPECT_EQ(result.at("passed"), false);
  EXPECT_EQ(result.at("step"), 60);
}

TEST_P(Checking, ABadScriptExitsWithTwoAndNoOutputMayReplaceIt) {
  const std::string run = "run" + level("level.json") + " --save" + file("end") + " --input";
  expectBadInput(
      command(run + write("typo.json",
                          "{\"expect\": [\n"
                          R"({"type": "falls", "body": "stne"}]})")),
      R"(typo.json: line 2: expect[0].body is "stne"; no body has that name, and the nearest is "stone")");
  EXPECT_FALSE(std::filesystem::exists(path("end")));
  expectBadInput(command(run + file("none.json")), "none.json: cannot be read");
  expectBadInput(command(run + file("typo.json") + " --junit" + file("typo.json")),
                 "the same file as --input");
  expectBadInput(command(run + write("huge.json", R"({"actions": [
    {"step": 3, "type": "impulse", "body": "stone", "impulse": [3e38, 0, 0]}]})")),
                 "huge.json: line 2: in step 3");
}

TEST_P(Checking, JsonListsCharactersAndOnRequestTheEventsOfARunAndOfItsReplay) {
  const std::string run = "run" + level("level.json") + " --json --steps 200";
  const json result = json::parse(command(run + " --events --record" + file("run")).out);
  const json& hero = result.at("characters").at(0);
  EXPECT_EQ(hero.at("name"), "hero");
  EXPECT_EQ(hero.at("ground"), "floor");
  std::string events;
  for (const json& event : result.at("events"))
    events += event.at("type").get<std::string>() + " " + event.value("body", "") + "; ";
  EXPECT_EQ(events, "trigger-enter stone; trigger-exit stone; fell-out-of-world stone; ");
  EXPECT_EQ(json::parse(command("replay --json --events" + file("run")).out).at("events"),
            result.at("events"));
  EXPECT_FALSE(json::parse(command(run).out).contains("events"));
}

TEST_P(Checking, ALampIsAllThatDiffersInScenesSnapshotsAndReplays) {
  const std::string lamp =
      R"({"name": "lamp", "position": [0, 9, 0], "colliders": [{"shape": {"type": "capsule", "radius": 1, "halfHeight": 0}}]},)";
  for (const std::string name : {"a", "b"}) {
    command("run --steps 50" + level(name + ".json", name == "b" ? lamp : "") + " --save" +
            file(name + ".snapshot") + " --record" + file(name + ".replay"));
  }
  for (const std::string kind : {".json", ".snapshot", ".replay"}) {
    const Outcome outcome = command("diff" + file("a" + kind) + file("b" + kind));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        outcome.out,
        testing::MatchesRegex(
            "step 5?0: body \"lamp\" \\(#1\\) is absent in the first and present in the second\n"));
  }
  const json listed =
      json::parse(command("diff --json" + file("a.json") + level("c.json", lamp, "6")).out);
  ASSERT_EQ(listed.at("differences").size(), 2U);
  EXPECT_EQ(listed.at("field"), "position.x");
}

TEST_P(Checking, AToleranceDecidesTheExitStatus) {
  for (const std::string x : {"5", "5.01"})
    command("run --steps 30" + level("level.json", "", x) + " --save" + file(x + ".snapshot") +
            " --record" + file(x + ".replay"));
  for (const std::string kind : {".snapshot", ".replay"}) {
    const std::string diff = "diff" + file("5" + kind) + file("5.01" + kind);
    EXPECT_EQ(command(diff).status, 1);
    EXPECT_EQ(command(diff + " --tolerance 0.009").status, 1);
    EXPECT_EQ(command(diff + " --tolerance 0.011").status, 0);
    for (const char* bad : {"-1", "nan", "wide"})
      expectBadInput(command(diff + " --tolerance=" + bad), "--tolerance");
  }
}

// They start alike, and one falls 1 m/s² faster, which passes 0.51 m/s in step 31.
TEST_P(Checking, ReplaysAreComparedUpToTheFirstStepThatIsPastTheTolerance) {
  const std::string run = "run --steps 60" + level("level.json");
  command(run + " --record" + file("a"));
  json pushes;
  for (int step = 1; step <= 60; ++step)
    pushes["actions"].push_back(
        {{"step", step}, {"type", "impulse"}, {"body", "stone"}, {"impulse", {0, -1.0 / 60, 0}}});
  command(run + " --record" + file("b") + " --input" + write("pushes.json", pushes.dump()));
  EXPECT_THAT(command("diff --tolerance 0.51" + file("a") + file("b")).out,
              testing::StartsWith("step 31: body \"stone\" (#3): linearVelocity.y"));
}

TEST_P(Checking, TheExampleScriptPasses) {
  KEEL_NEEDS(Dimension::Three);
  const std::filesystem::path scenes = KEEL_SCENES;
  const Outcome outcome = command("run " + inQuotes(scenes / "course_3d.json") + " --input " +
                                  inQuotes(scenes / "../scripts/course_3d.json"));
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(outcome.err, "");
}

}  // namespace
}  // namespace keel::conformance
