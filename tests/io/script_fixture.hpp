// Plays scripts in a test's world.
#pragma once

#include "conformance/fixture.hpp"
#include "keel/io/script.hpp"

namespace keel::conformance {

class ScriptTest : public WorldTest {
 protected:
  RigidBody addNamed(const std::string& name, BodyDesc desc) {
    desc.name = name;
    return add(desc);
  }

  Character addHero(Vec3 position = {}) {
    return *world->addCharacter({.name = "hero", .position = position});
  }

  void playTo(io::Script& script, std::uint64_t last, float dt = kDt) {
    while (world->stepCount() < last) {
      ASSERT_TRUE(script.beforeStep(*world, dt));
      step(1, dt);
      script.afterStep(*world);
    }
  }

  /// `keys` are the members of the script's object.
  std::vector<io::CheckResult> play(const std::string& keys, float dt = kDt) {
    Result<io::Script> script = io::Script::parse("{" + keys + "}", *world);
    EXPECT_TRUE(script) << script.error().message;
    if (!script) return {};
    playTo(*script, script->lastStep(), dt);
    return script->results(*world);
  }

  std::string refusalOf(const std::string& text) {
    return io::Script::parse(text, *world).error().message;
  }
};

}  // namespace keel::conformance
