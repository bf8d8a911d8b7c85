// What a script may say, and how a fault in one is worded.
#include "io/scratch_file.hpp"
#include "io/script_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(ScriptReading, ScriptTest);

TEST_P(ScriptReading, AFaultIsRefusedWithItsLineAndTheNearestWord) {
  addNamed("floor", ground());
  addNamed("crate", ball());
  addNamed("crate", ball());
  join({.name = "weld", .bodyA = addNamed("boulder", ball())});
  addHero();
  addNamed("gate", zone({}, 1));
  const std::uint64_t before = world->stateHash();
  const auto expectRefused = [&](const char* list, const std::string& keys, const char* words) {
    EXPECT_THAT(refusalOf(std::string("{\"") + list + "\": [\n{" + keys + "}]}"),
                testing::AllOf(testing::StartsWith(std::string("line 2: ") + list + "[0]"),
                               testing::HasSubstr(words)));
  };
  const std::vector<std::pair<const char*, const char*>> actions{
      {R"("type": "wlak")", R"(the nearest is "walk")"},
      {R"("type": "walk", "charcter": "hero")", R"(the nearest valid one is "character")"},
      {R"("type": "jump", "character": "herro")",
       R"(no character has that name, and the nearest is "hero")"},
      {R"("type": "jump", "character": "hero")", "speed is missing"},
      {R"("type": "jump", "character": "hero", "speed": -1)", "0 or more"},
      {R"("type": "jump", "step": 1.5)", "a whole number"},
      {R"("type": "walk", "character": "hero", "velocity": [1, 1, 0])", "must be level"},
      {R"("type": "drive", "throttle": 2)", "from -1 to 1"},
      {R"("type": "drive", "vehicle": "boulder")", "no vehicle has a name"},
      {R"("type": "impulse", "body": "crate")", "2 have that name"},
      {R"("type": "impulse", "body": "floor")", "no dynamic body has that name"},
      {R"("type": "impulse", "body": "boulder")", R"(needs "impulse")"},
      {R"("type": "motor", "joint": "weld", "targetVelocity": 1)", "a hinge, a slider or a wheel"}};
  for (const auto& [keys, words] : actions) expectRefused("actions", keys, words);
  const std::vector<std::pair<const char*, const char*>> expectations{
      {R"("type": "breaks", "when": "nver")", R"(the nearest is "never")"},
      {R"("type": "breaks", "when": "always")", "for an event"},
      {R"("type": "breaks", "from": 9, "by": 8)", "no earlier than"},
      {R"("type": "breaks", "at": 9, "by": 9)", "left out"},
      {R"("type": "breaks", "at": 0)", "from 1 to"},
      {R"("type": "hits", "body": "gate")", "no solid body"},
      {R"("type": "joint-position", "joint": "weld", "max": 1)", "one that has a position"},
      {R"("type": "falls")", "destroyBelowHeight"},
      {R"("type": "enters", "sensor": "floor")", "no body with a sensor"},
      {R"("type": "speed", "body": "bolder")", R"(the nearest is "boulder")"},
      {R"("type": "speed", "body": "boulder")", R"(needs "min" or "max")"},
      {R"("type": "in-box", "body": "hero", "min": [0, 1, 0], "max": [1, 0, 0])", "no less than"}};
  for (const auto& [keys, words] : expectations) expectRefused("expect", keys, words);

  EXPECT_THAT(refusalOf(R"({"expects": []})"), testing::HasSubstr(R"(valid one is "expect")"));
  EXPECT_THAT(refusalOf(R"({"steps": 5, "expect": [{"type": "asleep", "at": 6}]})"),
              testing::HasSubstr("steps is 5; it must be at least 6"));
  EXPECT_EQ(refusalOf("[]"), "line 1: the script is an array of 0; it must be an object");
  EXPECT_EQ(io::Script::parse(R"({"version": 99})", *world).error().code, ErrorCode::Incompatible);
  EXPECT_EQ(refusalOf(R"({"actions": [{"type": "walk", "character": "hero", "velocity": [1, 0]}]})")
                .empty(),
            planar());
  EXPECT_EQ(world->stateHash(), before);
}

TEST_P(ScriptReading, AFileAsPeopleSaveAndTypeItReadsLikeACleanOne) {
  addNamed("stone", ball());
  for (const char* end : {"\n", "\r\n", "\r"}) {
    std::string text;
    for (const char* line : {"\xEF\xBB\xBF// the test", "{\t\"steps\": 5.0, /* or more */",
                             R"("expect": [{"type": "In_Box", "when": "NEVER", "body": "stone",)",
                             R"("min": [5, 5, 0], "max": [6, 6, 0], "by": null}]})", ""})
      text.append(line).append(end);
    const ScratchFile file(text);
    Result<io::Script> script = io::Script::read(file.path(), *world);
    ASSERT_TRUE(script) << script.error().message;
    EXPECT_EQ(script->lastStep(), 5U);
    EXPECT_EQ(script->results(*world).at(0).line, 3U);
  }
}

TEST_P(ScriptReading, OnePastALimitIsRefused) {
  const auto withExpectations = [](std::size_t count) {
    std::string text = R"({"expect": [{"type": "asleep"})";
    for (std::size_t at = 1; at < count; ++at) text += R"(, {"type": "asleep"})";
    return text + "]}";
  };
  EXPECT_TRUE(io::Script::parse(withExpectations(io::Script::kMaxExpectations), *world));
  for (const std::string& text :
       {withExpectations(io::Script::kMaxExpectations + 1), std::string(100, '['),
        std::string(io::Script::kMaxBytes + 1, ' ')})
    EXPECT_EQ(io::Script::parse(text, *world).error().code, ErrorCode::LimitExceeded);
}

}  // namespace
}  // namespace keel::conformance
