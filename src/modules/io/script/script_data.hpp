// What is behind a Script, and the parts that read it, act it out and judge it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "keel/io/script.hpp"
#include "keel/world.hpp"
#include "modules/io/script/format.hpp"

namespace keel::io::detail {
namespace script {

/// What a character has been told, and what its last move met.
struct Walker {
  bool falls{};
  float skin{}, leastGroundNormal{};
  Vec3 velocity{};
  bool dropsThrough{};
  const JumpAction* jump{};
  std::vector<BodyId> ranInto{}, cameDownOn{};
};

struct Progress {
  std::optional<CheckResult> result{};  ///< Set once it is decided.
  bool wasChecked{};

  // The step in which a condition came nearest to holding.
  float leastGap{kInfinity};
  std::uint64_t nearestStep{};
  std::string nearest{};
};

}  // namespace script

struct ScriptData {
  script::ScriptFile file;  ///< Its actions are in the order of their steps.
  std::uint64_t lastStep{};
  std::map<JointId, std::string> jointNames;  ///< The world forgets the name of one that breaks.

  std::size_t nextAction{};
  std::map<BodyId, script::Walker> walkers;
  std::vector<script::Progress> progress;
};

namespace script {

Result<ScriptFile> parseFile(std::string_view text, const PhysicsWorld& world);

/// Returns the last step that an action or an expectation names.
int lastNamedStep(const ScriptFile& file);

Walker walkerFor(const PhysicsWorld& world, BodyId character);
bool walks(const PhysicsWorld& world, BodyId character);

/// Returns the motor of a kind of joint that can have a `Motor`, and otherwise null.
const std::optional<Motor>* motorOf(const JointKind& kind);

Result<> act(ScriptData& data, PhysicsWorld& world, float dt);

/// Whether a condition holds in the last step, and if that can be measured, how far it is from it.
struct Sighting {
  bool holds{};
  float gap{kInfinity};
};

/// If `found` is not null, it is set to what is so, in words.
Sighting observe(const Expectation& expectation, const ScriptData& data, const PhysicsWorld& world,
                 std::string* found);

/// Returns the condition in words, without its timing.
std::string wordsFor(const Expectation& expectation, const PhysicsWorld& world);

void judgeStep(ScriptData& data, const PhysicsWorld& world);
CheckResult finalResult(const ScriptData& data, std::size_t index, const PhysicsWorld& world);

}  // namespace script
}  // namespace keel::io::detail
