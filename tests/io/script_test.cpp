// What a script's actions do, and how its expectations are decided.
#include <cmath>

#include "io/script_fixture.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

MATCHER_P(MetIn, step, "") { return arg.passed && arg.step == static_cast<std::uint64_t>(step); }
MATCHER_P2(FailedIn, step, words, "") {
  *result_listener << toString(arg);
  return !arg.passed && arg.step == static_cast<std::uint64_t>(step) &&
         arg.found.find(words) != std::string::npos;
}

KEEL_SUITE_ON(Scripts, ScriptTest);

TEST_P(Scripts, AWalkIsHeldUntilTheNextAndAJumpIsAsHighAsPhysicsSays) {
  for (const int rate : {30, 60, 240}) {
    SCOPED_TRACE(rate);
    open();
    add(ground());
    const Character hero = addHero();
    // The actions need not be in order.
    io::Script script =
        *io::Script::parse(R"({"actions": [
      {"step": )" + std::to_string(rate + 1) +
                               R"(, "type": "walk", "character": "hero", "velocity": [0, 0, 0]},
      {"type": "walk", "character": "hero", "velocity": [2, 0, 0]},
      {"type": "jump", "character": "hero", "speed": 4}]})",
                           *world);
    const float dt = 1.0F / static_cast<float>(rate);
    float top = 0;
    for (std::uint64_t at = 1; std::cmp_less_equal(at, 2 * rate); ++at) {
      playTo(script, at, dt);
      top = std::max(top, hero.position().y);
    }
    EXPECT_NEAR(top, 4 * 4 / (2 * kG), 4 * dt + 0.01F);
    EXPECT_THAT(hero.position(), isNear({2, 0}, 0.03F));
  }
}

TEST_P(Scripts, AJumpInTheAirAndAnActionOnWhatIsGoneAreSkippedWithAWarning) {
  open({.destroyBelowHeight = -1});
  const Character hero = addHero({0, 50});
  addNamed("stone", ball({5, 0}));
  play(R"("steps": 9, "actions": [{"step": 5, "type": "jump", "character": "hero", "speed": 9}])");
  EXPECT_TRUE(warned({"line 1", "step 5", "not on the ground"}));
  EXPECT_NEAR(hero.velocity().y, -9 * kG * kDt, kRounding);
  play(R"("steps": 60, "actions": [
    {"step": 60, "type": "impulse", "body": "stone", "impulse": [1, 0, 0]}])");
  EXPECT_TRUE(warned({"line 2", "\"stone\" is gone"}));
}

TEST_P(Scripts, AnImpulseActsOnceInItsStep) {
  open(kWeightless);
  const RigidBody stone = addNamed("stone", ball());
  const auto results = play(R"("steps": 20,
    "actions": [{"step": 11, "type": "impulse", "body": "stone", "impulse": [3, 0, 0],
                 "point": [0, 0.1, 0]}],
    "expect": [{"type": "speed", "body": "stone", "min": 2.99, "max": 3.01},
               {"type": "speed", "body": "stone", "max": 0, "when": "always", "by": 10},
               {"type": "speed", "body": "stone", "max": 1, "when": "always"}])");
  EXPECT_THAT(results, ElementsAre(MetIn(11), MetIn(10), FailedIn(11, "its speed was 3")));
  EXPECT_THAT(stone.position(), isNear({0.5F, 0}));
  EXPECT_LT(stone.angularVelocity().z, -1);
}

TEST_P(Scripts, AMotorTakesItsTargetAndKeepsItsCap) {
  KEEL_NEEDS(JointType::Hinge);
  open(kWeightless);
  const Joint axle = join({.name = "axle",
                           .bodyA = add(ball()),
                           .kind = HingeJoint{.motor = Motor{.maxEffort = 50}},
                           .anchor = Vec3{}});
  const auto results = play(R"("steps": 180, "actions": [
      {"type": "motor", "joint": "axle", "targetVelocity": 2},
      {"step": 61, "type": "motor", "joint": "axle", "targetPosition": -1}],
    "expect": [{"type": "joint-position", "joint": "axle", "min": 1.95, "max": 2.05, "at": 60},
               {"type": "joint-position", "joint": "axle", "min": -1.01, "max": -0.99, "at": 180}])");
  EXPECT_THAT(results, ElementsAre(MetIn(60), MetIn(180)));
  EXPECT_EQ(axle.desc().kind.as<HingeJoint>()->motor->maxEffort, 50);
}

TEST_P(Scripts, ATargetJointAndASphericalOneAreAimed) {
  open(kWeightless);
  const RigidBody held = add(ball());
  join({.name = "hand", .bodyA = held, .kind = TargetJoint{}, .anchor = Vec3{}});
  play(R"("steps": 90, "actions": [{"type": "target", "joint": "hand", "point": [1, 2, 0]}])");
  EXPECT_THAT(held.position(), isNear({1, 2}, 0.01F));
  KEEL_NEEDS(JointType::Spherical);
  const RigidBody head = add(ball({9, 0}));
  join({.name = "neck", .bodyA = head, .kind = SphericalJoint{}, .anchor = Vec3{9, 0}});
  play(R"("steps": 200, "actions": [
    {"step": 91, "type": "turn", "joint": "neck", "targetRotation": [0.6, 0, 0, 0.8]}])");
  EXPECT_LT(angleBetween(head.rotation(), {0.6F, 0, 0, 0.8F}), 0.01F);
}

TEST_P(Scripts, AVehicleIsDrivenByItsOwnNameOrThatOfItsChassis) {
  KEEL_NEEDS(Need::Crates);
  add(ground(200));
  BodyDesc chassis = dynamic(box(1.5F, 0.25F), {0, 0.8F});
  chassis.mass = 800;
  VehicleDesc car{.name = "car", .chassis = addNamed("hull", chassis)};
  for (const float x : {-1.4F, 1.4F}) {
    for (const float z : {-0.9F, 0.9F})
      car.wheels.push_back({.position = {x, -0.4F, planar() ? 0 : z}, .radius = 0.35F});
  }
  ASSERT_TRUE(world->addVehicle(car));
  const auto results = play(R"("steps": 400, "actions": [
      {"type": "drive", "vehicle": "car", "throttle": 1},
      {"step": 121, "type": "drive", "vehicle": "hull", "brake": 1}],
    "expect": [{"type": "speed", "body": "hull", "min": 3, "at": 120},
               {"type": "speed", "body": "hull", "max": 0.05, "at": 400}])");
  EXPECT_THAT(results, ElementsAre(MetIn(120), MetIn(400)));
}

// It sinks 8.55 cm in a step, so it is in the box from step 60 to step 65.
TEST_P(Scripts, ABoxIsJudgedOverTheStepsThatAreGiven) {
  addNamed("stone", ball().weightless().moving({0, -5.13F}));
  const auto box = [](const std::string& timing) {
    return R"({"type": "in-box", "body": "stone", "min": [-1, -5.6, -1], "max": [1, -5.1, 1], )" +
           timing + "}";
  };
  const auto results =
      play(R"("steps": 90, "expect": [)" + box(R"("by": 70)") + "," + box(R"("by": 30)") + "," +
           box(R"("from": 80)") + "," + box(R"("when": "never")") + "," +
           box(R"("when": "never", "from": 70)") + "," +
           box(R"("when": "always", "from": 60, "by": 65)") + "," +
           box(R"("when": "always", "from": 60)") + "]");
  EXPECT_THAT(results, ElementsAre(MetIn(60), FailedIn(30, "\"stone\" was at (0, -2.56"),
                                   FailedIn(90, "nearest in step 80"), FailedIn(60, "(0, -5.1"),
                                   MetIn(90), MetIn(65), FailedIn(66, "(0, -5.64")));
  EXPECT_THAT(toString(results.at(1)),
              testing::AllOf(testing::StartsWith("line 1: \"stone\" is in the box from (-1, -5.6"),
                             HasSubstr("by step 30: in step 30, ")));
}

TEST_P(Scripts, EventsAreMatchedByName) {
  KEEL_NEEDS(Need::Sensors, Feature::JointReactions);
  open({.destroyBelowHeight = -5});
  addNamed("floor", ground(2));
  addNamed("gate", zone({0, 3}, 0.5F));
  addNamed("stone", ball({0, 5}));
  join({.name = "thread", .bodyA = addNamed("apple", ball({9, 0})), .breakForce = 1});
  const auto results = play(R"("steps": 240, "expect": [
    {"type": "enters", "sensor": "gate", "body": "stone"},
    {"type": "enters", "sensor": "gate", "body": "apple"},
    {"type": "hits", "body": "floor", "other": "stone"},
    {"type": "hits", "body": "apple", "when": "never"},
    {"type": "breaks", "when": "never"},
    {"type": "falls", "body": "apple"},
    {"type": "falls", "body": "stone", "when": "never"},
    {"type": "asleep", "at": 240},
    {"type": "asleep", "body": "stone", "at": 9}])");
  std::string passed;
  for (const io::CheckResult& result : results) passed += result.passed ? 'y' : 'n';
  ASSERT_EQ(passed, "ynyynyyyn");
  EXPECT_NEAR(static_cast<float>(results[0].step), std::sqrt(2 * 1.0F / kG) / kDt, 2);
  EXPECT_THAT(results[1], FailedIn(240, "\"apple\" was gone"));
  EXPECT_THAT(results[4].found, HasSubstr("\"thread\" broke, under a force of"));
  EXPECT_EQ(results[4].line, 6U);
  EXPECT_THAT(results[8], FailedIn(9, "\"stone\" was awake"));
}

TEST_P(Scripts, ACharacterHitsWhatItWalksIntoAndStandsOnWhatIsUnderIt) {
  addNamed("floor", ground());
  addNamed("wall", wall(2.3F));
  addHero();
  const auto results = play(R"("steps": 90,
    "actions": [{"type": "walk", "character": "hero", "velocity": [2, 0, 0]}],
    "expect": [{"type": "hits", "body": "hero", "other": "wall"},
               {"type": "grounded", "character": "hero", "on": "floor", "when": "always"},
               {"type": "grounded", "character": "hero", "on": "wall"},
               {"type": "hits", "body": "hero"},
               {"type": "hits", "body": "hero", "other": "floor"}])");
  EXPECT_THAT(results,
              ElementsAre(MetIn(60), MetIn(90), FailedIn(90, "on \"floor\""), MetIn(60), MetIn(1)));
}

TEST_P(Scripts, AKinematicBodyHitsACharacterAtAnySpeed) {
  for (const float speed : {0.1F, 2.0F, 20.0F}) {
    open();
    add(ground());
    BodyDesc saw = fixed(round(0.5F), {-0.8F - 0.51F * speed, 1});
    saw.type = BodyType::KinematicVelocity;
    saw.linearVelocity = {speed, 0};
    addNamed("saw", saw);
    addHero();
    const auto results =
        play(R"("steps": 40, "expect": [{"type": "hits", "body": "hero", "other": "saw"},
                                                         {"type": "hits", "body": "saw"}])");
    for (const io::CheckResult& result : results) {
      EXPECT_TRUE(result.passed);
      EXPECT_NEAR(static_cast<float>(result.step) * kDt, 0.51F - 0.01F / speed, 1.1F * kDt)
          << speed;
    }
  }
}

TEST_P(Scripts, WhatARunDoesNotReachHasNotPassed) {
  io::Script script = *io::Script::parse(R"({"expect": [
    {"type": "breaks", "when": "never", "by": 700}, {"type": "asleep", "when": "always", "from": 20}]})",
                                         *world);
  EXPECT_EQ(script.lastStep(), 700U);
  playTo(script, 10);
  EXPECT_THAT(script.results(*world),
              ElementsAre(FailedIn(10, "before step 700"), FailedIn(10, "none of the steps")));
}

TEST_P(Scripts, ARunThatGoesOnFromASnapshotEndsLikeOneThatDoesNot) {
  KEEL_NEEDS(Feature::ExactRestore);
  add(ground());
  addNamed("stone", ball({-3, 0.5F}));
  addHero();
  const std::string text = R"({"actions": [
    {"type": "walk", "character": "hero", "velocity": [2, 0, 0]},
    {"step": 5, "type": "impulse", "body": "stone", "impulse": [-1, 0, 0]},
    {"step": 20, "type": "jump", "character": "hero", "speed": 5}]})";
  io::Script whole = *io::Script::parse(text, *world);
  playTo(whole, 30);
  const Snapshot rising = *world->createSnapshot();
  playTo(whole, 45);
  const std::uint64_t expected = world->stateHash();
  ASSERT_TRUE(world->restoreSnapshot(rising));
  io::Script rest = *io::Script::parse(text, *world);
  playTo(rest, 45);
  EXPECT_EQ(world->stateHash(), expected);
}

TEST_P(Scripts, AnActionThatTheWorldRefusesGivesItsLine) {
  addNamed("stone", ball());
  io::Script script = *io::Script::parse(
      "{\"actions\": [\n"
      R"({"type": "impulse", "body": "stone", "impulse": [3e38, 0, 0]}]})",
      *world);
  EXPECT_THAT(script.beforeStep(*world, kDt).error().message,
              testing::StartsWith("line 2: in step 1, applyImpulse"));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
}

TEST(JUnit, KeepsUsersTextAsText) {
  const std::vector<io::CheckResult> results{
      {"a \"<b>\" & {}\x01\xff", 3, false, 7, "]]><x y=\"z\">"},
      {"twin", 4, true},
      {"twin", 5, true}};
  EXPECT_THAT(io::formatJUnit("s<", results),
              testing::AllOf(HasSubstr(R"(<testsuite name="s&#60;" tests="3" failures="1")"),
                             HasSubstr("name=\"a &#34;&#60;b&#62;&#34; &#38; {} \xEF\xBF\xBD\""),
                             HasSubstr(R"(message="in step 7, ]]&#62;&#60;x y=&#34;z&#34;&#62;")"),
                             HasSubstr("name=\"twin (2)\"/>")));
}

}  // namespace
}  // namespace keel::conformance
