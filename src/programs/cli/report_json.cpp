// A run's result as JSON.
#include <nlohmann/json.hpp>

#include "keel/io/scene_file.hpp"
#include "programs/cli/json_text.hpp"
#include "programs/cli/report.hpp"

namespace keel::cli {
namespace {

std::string keysOfBody(const RigidBodyView& body) {
  return fmt::format(R"("name": {}, "type": {}, "position": {}, "rotation": {}, )"
                     R"("linearVelocity": {}, "angularVelocity": {}, "sleeping": {})",
                     toJson(body.name()), toJson(io::spelling(body.type())),
                     toJson(body.position()), toJson(body.rotation()),
                     toJson(body.linearVelocity()), toJson(body.angularVelocity()),
                     body.sleeping());
}

std::string keysOfCharacter(const PhysicsWorld& world, BodyId id) {
  const CharacterView character = world.character(id);
  const std::optional<Ground> ground = character.ground();
  return fmt::format(
      R"("name": {}, "position": {}, "velocity": {}, "grounded": {}, "ground": {}, "crushed": {})",
      toJson(character.body().name()), toJson(character.position()), toJson(character.velocity()),
      ground.has_value(), ground ? toJson(world.body(ground->on.body).name()) : "null",
      character.crushed());
}

std::string keysOfLoss(const Loss& loss) {
  return fmt::format(R"("name": {}, "index": {}, "step": {})", toJson(loss.name), loss.serial - 1,
                     loss.step);
}

std::string keysOfBreak(const BrokenJoint& broken) {
  return fmt::format(R"({}, "force": {}, "torque": {})", keysOfLoss(broken.joint), broken.force,
                     broken.torque);
}

std::string keysOfResult(const io::CheckResult& result) {
  return fmt::format(R"("name": {}, "line": {}, "passed": {}, "step": {}, "found": {})",
                     toJson(result.name), result.line, result.passed, result.step,
                     result.passed ? "null" : toJson(result.found));
}

std::string keysOfVerdict(const Verdict& verdict) {
  return fmt::format(R"(, "verified": {}, "complete": {}, "divergedAt": {}, "earlierRelease": {})",
                     !verdict.divergence && !verdict.fromEarlierRelease, verdict.complete,
                     verdict.divergence ? std::to_string(verdict.divergence->stepCount) : "null",
                     verdict.fromEarlierRelease);
}

}  // namespace

std::string toJson(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string jsonOf(const PhysicsWorld& world, const RunTally& tally) {
  std::string text = fmt::format(
      R"({{"solver": {}, "steps": {}, "checksum": {}, "bodies": {})",
      toJson(world.adapter().name()), world.stepCount(), world.checksum(),
      listOfObjects(world.bodies(), [&](BodyId id) { return keysOfBody(world.body(id)); }));
  const auto addAny = [&text](const char* key, const auto& items, const auto& keysOf) {
    if (!items.empty()) text += fmt::format(R"(, "{}": {})", key, listOfObjects(items, keysOf));
  };
  addAny("characters", world.characters(), [&](BodyId id) { return keysOfCharacter(world, id); });
  addAny("fallenBodies", tally.fallen, keysOfLoss);
  addAny("brokenJoints", tally.broken, keysOfBreak);
  addAny("expectations", tally.expectations, keysOfResult);
  if (tally.events) text += R"(, "events": )" + listOfObjects(*tally.events, std::identity{});
  if (tally.verdict) text += keysOfVerdict(*tally.verdict);
  return text + "}\n";
}

}  // namespace keel::cli
