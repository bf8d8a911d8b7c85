// Editing a body's settings. An edit is planned in full, which may refuse, and then applied.
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/labels.hpp"
#include "core/locks.hpp"
#include "core/solver_link.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/specs.hpp"
#include "world/operations.hpp"
#include "world/record_members.hpp"

namespace keel::detail {
namespace {

struct Plan {
  std::shared_ptr<const BodySettings> settings;
  std::optional<MassProperties> mass;  // if it may have changed
  const char* massField{};
};

std::optional<Plan> planEdit(World& world, Checker& check, const BodyRecord& body,
                             const BodySettings& settings) {
  const BodySettings& old = *body.settings;
  Plan plan{makeSettings(world, settings, check), {}, {}};
  if (!plan.settings || !checkCharacterType(body, settings.type, check)) return {};

  const bool retyped = settings.type != old.type;
  for (std::size_t index = 0; retyped && index < body.colliders.size(); ++index) {
    const Checker::Scope scope(check, {"colliders", index});
    const ColliderRecord& collider = world.state.colliders[body.colliders.span()[index]];
    if (!checkFits(world, *collider.spec, settings.type, check)) return {};
  }

  if (settings.inertia != old.inertia) plan.massField = "inertia";
  if (settings.centerOfMass != old.centerOfMass) plan.massField = "centerOfMass";
  if (settings.mass != old.mass) plan.massField = "mass";
  if (retyped || plan.massField != nullptr) {
    plan.mass = derivedMass(world, body, settings);
    if (retyped && !checkMass(world, settings, *plan.mass, check)) return {};
  }
  return plan;
}

bool needsRebuild(const World& world, const BodySettings& a, const BodySettings& b) {
  return a.type != b.type || a.enabled != b.enabled ||
         (a.type == BodyType::Dynamic && a.canSleep != b.canSleep) ||
         translationLocks(a, world.dimension) != translationLocks(b, world.dimension) ||
         rotationLocks(a, world.dimension) != rotationLocks(b, world.dimension);
}

// Every point of the body goes on as it was, as far as its new settings allow.
void carryVelocity(World& world, BodyId id, Vec3 oldPivot, bool retyped) {
  Motion& motion = editMotion(world.state, id);
  const BodyRecord& body = world.state.bodies[id];
  const BodySettings& settings = *body.settings;
  if (!takesVelocity(settings.type)) return motion.stop();

  const Vec3 shift = retyped ? cross(motion.angular, pivotOf(body, motion) - oldPivot) : Vec3{};
  const Vec3 linear = freeLinear(motion.linear + shift, settings, world.dimension);
  if (linear != motion.linear)
    writeSolvedLinear(world, motion, boundedSpeed(linear.x, linear.y, linear.z));
  motion.angular = freeAngular(motion.angular, settings, world.dimension);
}

void rebuild(World& world, Checker& check, BodyId id, const Plan& plan, Wake wake) {
  State& state = world.state;
  const Vec3 oldPivot = pivotOf(state.bodies[id], state.motionOf(state.bodies[id]));
  const bool retyped = plan.settings->type != state.bodies[id].settings->type;
  const bool disabled = !plan.settings->enabled;
  wakeNeighbours(world, id);
  withdrawBody(world, id);

  if (retyped || disabled == state.bodies[id].settings->enabled) ++state.geometryRevision;
  state.stampIfStatic(state.bodies[id]);
  state.bodies.edit(id).settings = plan.settings;
  state.stampIfStatic(state.bodies[id]);
  if (plan.mass) storeMass(world, check, id, *plan.mass);
  carryVelocity(world, id, oldPivot, retyped);
  if (retyped || disabled) state.commands.erase(id);
  if (disabled) interruptCharacter(state, id);
  if (!maySleep(world, *plan.settings)) recordAsleep(state, id, false);
  refreshActive(state, id);
  const BodyRecord& body = state.bodies[id];
  setAwake(state, id, shouldBeAwake(body, state.motionOf(body)));
  markEdited(state, body);
  for (const ColliderId collider : body.colliders) {
    warnIfOddSize(world, check, body, *state.colliders[collider].spec);
  }

  if (!submitBody(world, id, check) || disabled) return;
  if (wake == Wake::Yes) wakeBody(world, id);
  wakeNeighbours(world, id);
}

void tune(World& world, Checker& call, BodyId id, const Plan& plan, Wake wake) {
  State& state = world.state;
  const auto old = std::exchange(state.bodies.edit(id).settings, plan.settings);
  const BodySettings& now = *plan.settings;
  refreshActive(state, id);
  const bool newMass = plan.mass && tuneMass(world, call, id, *plan.mass, plan.massField);
  if (now.type != BodyType::Dynamic || !now.enabled) return;

  const auto queue = [&](bool changed, bool Command::*write, const char* field) {
    if (!changed) return;
    if (world.tuning == nullptr) return warnNotLive(world, call, field);
    commandFor(state, id).*write = true;
  };
  queue(now.linearDamping != old->linearDamping, &Command::writeDamping, "linearDamping");
  queue(now.angularDamping != old->angularDamping, &Command::writeDamping, "angularDamping");
  queue(now.gravityScale != old->gravityScale, &Command::writeGravityScale, "gravityScale");
  queue(now.ccd != old->ccd, &Command::writeCcd, "ccd");
  queue(now.ccdPredictionDistance != old->ccdPredictionDistance, &Command::writeCcd,
        "ccdPredictionDistance");
  if (wake == Wake::Yes && (newMass || now.gravityScale != old->gravityScale)) wakeBody(world, id);
}

void applyEdit(World& world, Checker& check, BodyId id, const Plan& plan, Wake wake) {
  const BodySettings& old = *world.state.bodies[id].settings;
  if (sameBits(old, *plan.settings)) return;
  if (plan.settings->ccdPredictionDistance) {
    warnIfUnapplied(world, check, Tuning::CcdPredictionDistance, "ccdPredictionDistance");
  }
  if (needsRebuild(world, old, *plan.settings)) {
    rebuild(world, check, id, plan, wake);
  } else {
    tune(world, check, id, plan, wake);
  }
}

bool checkInheritance(const World& world, BodyType type, const ControlModeOptions& options,
                      Checker& check) {
  if (!check.number("dt", options.dt, {limits::kMinStep, limits::kMaxStep})) return false;
  if (!options.previousTarget && !options.currentTarget) return true;
  if (!options.previousTarget || !options.currentTarget) {
    return check.invalid(options.previousTarget ? "currentTarget" : "previousTarget",
                         "is omitted; a velocity is inherited from both targets or from neither");
  }
  if (!takesVelocity(type)) {
    return check.invalid("type",
                         "is {}; it must be Dynamic or KinematicVelocity to inherit a velocity",
                         toString(type));
  }
  if (!options.dt && world.state.lastDt == 0) {
    return check.invalid("dt", "is omitted; it must be given until the world has taken a step");
  }
  return check.pose("previousTarget", *options.previousTarget, limits::kMaxCoordinate,
                    world.si.length) &&
         check.pose("currentTarget", *options.currentTarget, limits::kMaxCoordinate,
                    world.si.length);
}

// The targets are poses of the origin, and a dynamic body's velocity is that of its centre.
void inheritVelocity(World& world, BodyId id, const ControlModeOptions& options) {
  const BodyRecord& body = world.state.bodies[id];
  const Motion& motion = world.state.motionOf(body);
  const float dt = options.dt.value_or(world.state.lastDt);
  const Pose from = toSolverPose(*options.previousTarget, world.dimension, world.si);
  const Pose to = toSolverPose(*options.currentTarget, world.dimension, world.si);
  const Vec3 turn = rotationBetween(from.rotation, to.rotation) / dt;
  const Vec3 angular = boundedSpeed(turn.x, turn.y, turn.z);
  const Vec3 linear = (to.position - from.position) / dt +
                      cross(angular, pivotOf(body, motion) - motion.pose.position);
  driveBody(world, id, boundedSpeed(linear.x, linear.y, linear.z) / world.si.length, angular,
            options.wake);
}

}  // namespace

void configureBody(World& world, Checker& check, BodyId id, const BodySettings& settings,
                   Wake wake) {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr) return;
  if (const auto plan = planEdit(world, check, *body, settings))
    applyEdit(world, check, id, *plan, wake);
}

void setControlMode(World& world, Checker& check, BodyId id, BodyType type,
                    const ControlModeOptions& options) {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr) return;
  BodySettings settings = *body->settings;
  settings.type = type;
  const auto plan = planEdit(world, check, *body, settings);
  if (!plan || !checkInheritance(world, type, options, check)) return;

  applyEdit(world, check, id, *plan, options.wake);
  if (!check.ok()) return;
  if (options.currentTarget) inheritVelocity(world, id, options);
  if (options.wake == Wake::Yes && world.state.bodies[id].asleep) wakeBody(world, id);
}

void updateBody(World& world, Checker& check, BodyId id, const BodyDesc& desc) {
  State& state = world.state;
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr) return;
  const Motion old = state.motionOf(*body);
  const bool wasAsleep = body->asleep;
  const auto plan = planEdit(world, check, *body, settingsOf(desc));
  if (!plan || !checkMotion(world, desc, check) ||
      !checkCharacterRotation(*body, desc.rotation, check))
    return;

  applyEdit(world, check, id, *plan, Wake::Yes);
  if (!check.ok()) return;
  const Pose pose{desc.position, desc.rotation};
  if (pose != old.gamePose()) placeBody(world, check, id, pose, Wake::Yes);
  if (takesVelocity(desc.type)) {
    const auto ifEdited = [](Vec3 now, Vec3 before) {
      return now != before ? std::optional(now) : std::nullopt;
    };
    driveBody(world, id, ifEdited(desc.linearVelocity, old.gameLinear),
              ifEdited(desc.angularVelocity, old.angular), Wake::Yes);
  }
  if (wasAsleep && !desc.sleeping) wakeBody(world, id);
  if (!wasAsleep && desc.sleeping && maySleep(world, *plan->settings)) {
    if (Command* command = state.commands.find(id)) command->sleep = SleepCommand::Sleep;
    putToSleep(world, id);
  }

  labelBody(state, id, desc.name, desc.userData);
}

void ignoreBody(World& world, Checker& check, BodyId id, BodyId other, bool ignored) {
  State& state = world.state;
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr || require(state.bodies, other, check, "other") == nullptr) return;
  if (other == id) {
    check.invalid("other", "is the body itself; it must be another");
    return;
  }
  if (body->ignored.contains(other) == ignored) return;

  for (const auto& [owner, member] : {std::pair{id, other}, std::pair{other, id}}) {
    SharedArray<BodyId>& list = state.bodies.edit(owner).ignored;
    list = ignored ? list.with(member) : list.without(member);
    wakeBody(world, owner);
  }
  ++state.geometryRevision;
  refilterPair(world, id, other, check);
}

}  // namespace keel::detail
