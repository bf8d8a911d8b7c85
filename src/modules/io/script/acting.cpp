// Takes a script's actions, and moves the characters.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "modules/io/script/script_data.hpp"
#include "modules/io/wording.hpp"

namespace keel::io::detail::script {
namespace {

// The top speed of a falling character, in metres a second.
constexpr float kTerminalSpeed = 55;

class Actor {
 public:
  Actor(ScriptData& data, PhysicsWorld& world) : data_(data), world_(world) {}

  Result<> operator()(const WalkAction& walk) {
    Walker& walker = data_.walkers[walk.character.id];
    walker.velocity = walk.velocity;
    walker.dropsThrough = walk.dropThroughOneWay;
    return {};
  }

  Result<> operator()(const JumpAction& jump) {
    if (!world_.character(jump.character.id).valid()) return gone(jump.cue, jump.character.name);
    data_.walkers[jump.character.id].jump = &jump;
    return {};
  }

  Result<> operator()(const DriveAction& drive) {
    const Vehicle vehicle = world_.vehicle(drive.vehicle.id);
    return vehicle.valid() ? vehicle.setInput(drive.input) : gone(drive.cue, drive.vehicle.name);
  }

  Result<> operator()(const ImpulseAction& push) {
    const RigidBody body = world_.body(push.body.id);
    if (!body.valid()) return gone(push.cue, push.body.name);
    const Result<> pushed = push.point ? body.applyImpulseAtPoint(push.impulse, *push.point)
                                       : body.applyImpulse(push.impulse);
    return pushed ? body.applyAngularImpulse(push.angularImpulse) : pushed;
  }

  template <OneOf<MotorAction, TurnAction, TargetAction> OnJoint>
  Result<> operator()(const OnJoint& action) {
    const Joint joint = world_.joint(action.joint.id);
    return joint.valid() ? aim(joint, action) : gone(action.cue, action.joint.name);
  }

  // A falling speed is kept by the character, so a run goes on from a snapshot as it would have
  // without one.
  Result<> move(BodyId id, Walker& walker, float dt) {
    const JumpAction* jump = std::exchange(walker.jump, nullptr);
    walker.ranInto.clear();
    walker.cameDownOn.clear();
    const Character character = world_.character(id);
    if (!character.valid() || !character.body().enabled()) return {};

    const Vec3 up = character.up();
    const float gained = walker.falls ? dot(*world_.options().gravity, up) * dt : 0;
    // It knows its ground only from a move.
    if (jump != nullptr && world_.stepCount() == 0) character.moveAndSlide(up * gained, dt);
    float rise = character.grounded() || !walker.falls ? 0 : dot(character.velocity(), up);
    if (jump != nullptr && character.grounded()) {
      rise = jump->speed;
    } else if (jump != nullptr) {
      skip(jump->cue, jump->character.name, "is not on the ground");
    }
    rise = std::max(rise + gained, -world_.fromSiLength(kTerminalSpeed));

    const Result<MoveResult> moved = character.moveAndSlide(
        walker.velocity + up * rise, dt, {.dropThroughOneWay = walker.dropsThrough});
    if (!moved) return moved.error();
    for (const CastHit& hit : moved->hits) {
      const bool isGround = walker.falls && dot(hit.normal, up) >= walker.leastGroundNormal;
      (isGround ? walker.cameDownOn : walker.ranInto).push_back(hit.target.body);
    }
    if (moved->grounded) walker.cameDownOn.push_back(moved->ground.on.body);
    return {};
  }

 private:
  static Result<> aim(const Joint& joint, const MotorAction& action) {
    const JointKind kind = joint.desc().kind;
    const std::optional<Motor>* present = motorOf(kind);
    Motor motor = present != nullptr ? present->value_or(Motor{}) : Motor{};
    if (action.targetPosition && !motor.targetPosition) motor.targetVelocity = 0;
    if (action.targetPosition || action.targetVelocity)
      motor.targetPosition = action.targetPosition;
    motor.targetVelocity = action.targetVelocity.value_or(motor.targetVelocity);
    motor.maxEffort = action.maxEffort.value_or(motor.maxEffort);
    return joint.setMotor(motor);
  }

  static Result<> aim(const Joint& joint, const TurnAction& action) {
    const JointKind kind = joint.desc().kind;
    const auto* ball = kind.as<SphericalJoint>();
    SphericalMotor motor = ball != nullptr && ball->motor ? *ball->motor : SphericalMotor{};
    motor.targetRotation = action.targetRotation;
    return joint.setSphericalMotor(motor);
  }

  static Result<> aim(const Joint& joint, const TargetAction& action) {
    return joint.setTarget(action.point);
  }

  void skip(const Cue& cue, const std::string& name, const char* why) const {
    world_.report({Severity::Warning, ErrorCode::InvalidState,
                   fmt::format("the action on line {} is skipped: in step {}, {} {}", cue.line,
                               world_.stepCount() + 1, quote(name), why)});
  }

  Result<> gone(const Cue& cue, const std::string& name) const {
    skip(cue, name, "is gone");
    return {};
  }

  ScriptData& data_;
  PhysicsWorld& world_;
};

}  // namespace

bool walks(const PhysicsWorld& world, BodyId character) {
  const std::optional<CharacterMode> own = world.character(character).desc().mode;
  return (own ? own : world.options().characterMode) != CharacterMode::TopDown;
}

Walker walkerFor(const PhysicsWorld& world, BodyId character) {
  constexpr float kUsualSkin = 0.01F;
  const CharacterDesc desc = world.character(character).desc();
  return {.falls = walks(world, character),
          .skin = desc.skinWidth.value_or(world.fromSiLength(kUsualSkin)),
          .leastGroundNormal = Quat::fromAngle(2 * desc.slopeLimit).w};
}

const std::optional<Motor>* motorOf(const JointKind& kind) {
  if (const auto* hinge = kind.as<HingeJoint>()) return &hinge->motor;
  if (const auto* slider = kind.as<SliderJoint>()) return &slider->motor;
  const auto* wheel = kind.as<WheelJoint>();
  return wheel != nullptr ? &wheel->motor : nullptr;
}

Result<> act(ScriptData& data, PhysicsWorld& world, float dt) {
  const std::uint64_t next = world.stepCount() + 1;
  const auto located = [next](const std::string& where, const Error& error) {
    return Error{error.code, fmt::format("{}in step {}, {}", where, next, error.message)};
  };
  Actor actor(data, world);
  while (data.nextAction < data.file.actions.size()) {
    const Action& action = data.file.actions[data.nextAction];
    const auto due = static_cast<std::uint64_t>(std::max(cueOf(action).step, 1));
    if (due > next) break;
    ++data.nextAction;
    // A world that starts from a snapshot has the effect of every earlier action but a walk.
    if (due < next && !std::holds_alternative<WalkAction>(action)) continue;
    if (const Result<> done = std::visit(actor, action); !done)
      return located(fmt::format("line {}: ", cueOf(action).line), done.error());
  }
  for (auto& [id, walker] : data.walkers) {
    if (const Result<> moved = actor.move(id, walker, dt); !moved)
      return located("", moved.error());
  }
  return {};
}

}  // namespace keel::io::detail::script
