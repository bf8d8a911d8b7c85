// The `keel` command, as a user or a script runs it.
#include <nlohmann/json.hpp>
#include <string>

#include "cli/command.hpp"
#include "gltf/gltf_fixture.hpp"
#include "io/scratch_file.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::conformance {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

Outcome runText(const std::string& scene, const std::string& flags = "") {
  return command("run " + inQuotes(ScratchFile(scene).path()) + " " + flags);
}

Vec3 vectorOf(const json& numbers) { return {numbers.at(0), numbers.at(1), numbers.at(2)}; }

class RunTest : public WorldTest {
 protected:
  static std::string suffix() { return planar() ? "_2d.json" : "_3d.json"; }
  std::string solverFlag() { return " --solver " + std::string(world->adapter().name()); }

  static std::string sceneOf(const std::string& keys) {
    return std::string(R"({"dimension": )") + (planar() ? "2, " : "3, ") + keys + "}";
  }

  static std::string stone(const std::string& name = "stone") {
    return R"("bodies": [{"name": ")" + name + R"(", "type": "dynamic", "mass": 1}])";
  }
};

KEEL_SUITE_ON(KeelRun, RunTest);

TEST(KeelCommand, PrintsItsVersionAndHelp) {
  EXPECT_THAT(command("--version").out, testing::ContainsRegex("^keel [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = command("run --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--steps"));
}

TEST(KeelCommand, BadArgumentsAndFilesExitWithTwo) {
  const std::string empty = R"({"dimension": 2})";
  expectBadInput(command(""), "a command is needed");
  expectBadInput(command("walk"), "walk");
  expectBadInput(command("run"), "FILE");
  expectBadInput(command("run no-such-scene.json"), "no-such-scene.json: cannot be read");
  expectBadInput(runText("{\n,"), "scene.json: line 2");
  expectBadInput(runText(empty, "--solver havok"), "\"havok\"");
  for (const std::string flag : {"--steps -1", "--steps 1.5", "--steps 99999999999999999999",
                                 "--dt 0", "--dt nan", "--dt fast", "--threads 0"}) {
    expectBadInput(runText(empty, flag), flag.substr(0, flag.find(' ')));
  }
}

TEST_P(KeelRun, JsonGivesBackEveryFloatOfTheSameRunInTheLibrary) {
  const std::string file = KEEL_SCENES "/demo" + suffix();
  const Outcome outcome = command("run " + inQuotes(file) + " --steps 150 --json" + solverFlag());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const io::Scene scene = io::readScene(file).value();
  open(scene.options);
  const io::SceneIds ids = io::addScene(*world, scene).value();
  step(150);

  const json result = json::parse(outcome.out);
  EXPECT_EQ(result.at("solver"), world->adapter().name());
  EXPECT_EQ(result.at("steps"), 150);
  EXPECT_EQ(result.at("checksum"), world->checksum());
  ASSERT_EQ(result.at("bodies").size(), ids.bodies.size());
  for (std::size_t at = 0; at < ids.bodies.size(); ++at) {
    const json& printed = result.at("bodies").at(at);
    const RigidBody body = world->body(ids.bodies[at]);
    const json& q = printed.at("rotation");
    EXPECT_EQ(printed.at("name"), body.name());
    EXPECT_EQ(printed.at("type"), body.type() == BodyType::Static ? "static" : "dynamic");
    EXPECT_EQ(vectorOf(printed.at("position")), body.position());
    EXPECT_EQ((Quat{q.at(0), q.at(1), q.at(2), q.at(3)}), body.rotation());
    EXPECT_EQ(vectorOf(printed.at("linearVelocity")), body.linearVelocity());
    EXPECT_EQ(vectorOf(printed.at("angularVelocity")), body.angularVelocity());
    EXPECT_EQ(printed.at("sleeping"), body.sleeping());
  }
}

TEST_P(KeelRun, StepsAndDtSetHowLongABodyFalls) {
  const json result = json::parse(runText(sceneOf(stone()), "--steps 010 --dt 0.05 --json").out);
  EXPECT_THAT(vectorOf(result.at("bodies").at(0).at("linearVelocity")), isNear({0, -kG / 2}));
}

TEST_P(KeelRun, ACharacterFallsAndStands) {
  const std::string scene = sceneOf(R"("characters": [{"position": [0, 3, 0]}], "bodies": [
    {"colliders": [{"shape": {"type": "capsule", "radius": 1, "halfHeight": 0}}]}])");
  const auto characterAfter = [&](const std::string& steps) {
    return json::parse(runText(scene, "--json --steps " + steps).out).at("bodies").at(1);
  };
  EXPECT_THAT(vectorOf(characterAfter("30").at("linearVelocity")), isNear({0, -kG / 2}));
  EXPECT_THAT(vectorOf(characterAfter("90").at("position")), isNear({0, 1.01F}, 0.002F));
}

TEST_P(KeelRun, EveryShippedSceneRunsWithoutAWarning) {
  int scenes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(KEEL_SCENES)) {
    if (!entry.path().string().ends_with(suffix())) continue;
    const Outcome outcome = command("run " + inQuotes(entry.path()) + solverFlag());
    EXPECT_EQ(outcome.status, 0) << entry;
    EXPECT_EQ(outcome.err, "") << entry;
    EXPECT_THAT(outcome.out, HasSubstr("600: 10 s simulated"));
    ++scenes;
  }
  EXPECT_GE(scenes, 2);
}

TEST_P(KeelRun, NamesStayText) {
  const std::string scene = sceneOf(stone(R"({} %s \"箱\" \\ \u001b[2J\n\u009b)"));
  EXPECT_EQ(json::parse(runText(scene, "--steps 1 --json").out).at("bodies").at(0).at("name"),
            "{} %s \"箱\" \\ \x1b[2J\n\xc2\x9b");
  EXPECT_THAT(runText(scene, "--steps 1").out, HasSubstr(R"({} %s "箱" \ \u001b[2J\u000a\u009b)"));
}

TEST_P(KeelRun, ABodyThatFellOutOfTheWorldIsListedOnceItIsGone) {
  // After n steps it has dropped g dt² n (n + 1) / 2, which passes 1 m in the 27th.
  const std::string scene = sceneOf(R"("destroyBelowHeight": -1, )" + stone());
  const Outcome outcome = runText(scene, solverFlag());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("bodies    0; 1 more fell out of the world\n"),
                                 HasSubstr("fell      stone in step 27\n")));

  const json gone = json::parse(runText(scene, "--steps 28 --json" + solverFlag()).out);
  EXPECT_EQ(gone.at("bodies").dump(), "[]");
  EXPECT_EQ(gone.at("fallenBodies").dump(), R"([{"index":0,"name":"stone","step":27}])");
  const json going = json::parse(runText(scene, "--steps 27 --json" + solverFlag()).out);
  EXPECT_EQ(going.at("bodies").size(), 1U);
  EXPECT_FALSE(going.contains("fallenBodies"));
}

TEST_P(KeelRun, AJointThatBrokeIsListedWithItsLoad) {
  KEEL_NEEDS(JointType::Rope, JointType::Fixed, Feature::JointReactions);
  const std::string scene = sceneOf(stone() + R"(, "joints": [
    {"bodyA": "stone", "kind": {"type": "rope", "maxLength": 2}, "anchorB": [0, 1, 0]},
    {"name": "glue", "bodyA": "stone", "breakForce": 5}])");
  const Outcome outcome = runText(scene, solverFlag());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("joints    1; 1 more broke\n"),
                                 HasSubstr("broke     glue in step 1, under a force of 9.81")));

  const json broken = json::parse(runText(scene, "--json" + solverFlag()).out).at("brokenJoints");
  ASSERT_EQ(broken.size(), 1U);
  EXPECT_EQ(broken.at(0).at("index"), 1);
  EXPECT_NEAR(broken.at(0).at("force").get<float>(), kG, kRounding);
}

TEST_P(KeelRun, AutoPicksASolverThatHasWhatTheSceneNeeds) {
  const json result = json::parse(runText(sceneOf(stone()), "--solver auto --json").out);
  EXPECT_EQ(result.at("solver"), world->adapter().name());
  if (capabilities().ccdModes.contains(CcdMode::Speculative)) return;
  expectBadInput(runText(sceneOf(R"("bodies": [{}, {"ccd": "speculative"}])")),
                 "bodies[1].ccd is Speculative");
}

TEST_P(KeelRun, ThreadsReachTheWorldAndChangeNoResult) {
  const std::string line = "run " + inQuotes(KEEL_SCENES "/demo" + suffix()) + solverFlag();
  const Outcome threaded = command(line + " --steps 200 --json --threads 3");
  EXPECT_EQ(threaded.status, 0);
  EXPECT_EQ(threaded.out, command(line + " --steps 200 --json").out);
  EXPECT_EQ(threaded.err.empty(), capabilities().features.contains(Feature::Threads));
  expectBadInput(command(line + " --threads 257"), "threads is 257");
}

TEST_P(KeelRun, WhatTheWorldRefusesIsBadInput) {
  expectBadInput(runText(sceneOf(R"("bodies": [{"name": "lead", "mass": -1}])")), "mass is -1");
  expectBadInput(runText(sceneOf(R"("units": {"metersPerLength": 0})")), "metersPerLength is 0");
  if (capabilities().dimensions.contains(planar() ? Dimension::Three : Dimension::Two)) return;
  expectBadInput(runText(planar() ? R"({"dimension": 3})" : R"({"dimension": 2})", solverFlag()),
                 planar() ? "lacks 3D" : "lacks 2D");
}

TEST_P(KeelRun, LoadsGltfAndTellsItsWarnings) {
  KEEL_NEEDS(Dimension::Three);
  GltfFile level = GltfFile::withMeshes();
  level.nodes =
      gltfList({R"({"mesh": 0})", gltfNode(R"("motion": {}, "collider": {"geometry": {"mesh": 1}})",
                                           R"("name": "rock", "translation": [0, 1, 0])")});
  const ScratchFile file(level.glb(), "level.glb");
  const Outcome outcome = command("run " + inQuotes(file.path()) + " --json --level-meshes");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("keel: warning: "), HasSubstr(R"(node 1 "rock": its mesh)")));
  EXPECT_NEAR(vectorOf(json::parse(outcome.out)["bodies"][1]["position"]).y, 0, slop());

  const ScratchFile buffer(level.binary, "level.bin");
  const ScratchFile apart(level.json(buffer.path().string()), "level.gltf");
  expectBadInput(command("run " + inQuotes(apart.path())), "--allow-outside-folder");
  EXPECT_EQ(command("run " + inQuotes(apart.path()) + " --allow-outside-folder").status, 0);
}

}  // namespace
}  // namespace keel::conformance
