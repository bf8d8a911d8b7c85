// Editing a body's settings. An edit is planned in full, which may refuse, and then applied.
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/locks.hpp"
#include "core/solver_link.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/settings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

struct Plan {
  std::shared_ptr<const BodySettings> settings;
  Disturbance disturbed;
  std::optional<MassProperties> mass{};  // set if it may have changed
};

// Checks an edit and works out its effects. Reads only the settings of `wanted`.
std::optional<Plan> planEdit(World& world, Checker& check, const BodyRecord& body,
                             const BodyDesc& wanted) {
  std::shared_ptr<const BodySettings> made = makeSettings(world, wanted, check);
  if (!made || !checkEdit(world, body, {.type = wanted.type}, check)) return {};
  const BodySettings& settings = *made;
  Plan plan{std::move(made), {*body.settings, settings, world.dimension}};

  const bool retyped = settings.type != body.settings->type;
  for (std::size_t index = 0; retyped && index < body.colliders.size(); ++index) {
    const Checker::Scope scope(check, {"colliders", index});
    const ColliderRecord& collider = world.state.colliders[body.colliders.span()[index]];
    if (!checkFits(world, *collider.spec, settings.type, check)) return {};
  }
  if (retyped || plan.disturbed.has(Effect::Mass)) {
    plan.mass = derivedMass(world, body, settings);
    if (retyped && !checkMass(world, settings, *plan.mass, check)) return {};
  }
  return plan;
}

// Keeps the velocity of every point of the body, as far as its new settings allow.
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
  withdrawBody(world, check, id);

  const bool changesMode = plan.disturbed.has(Effect::Rebuild);
  if (changesMode) announce(world, check, id, BodyChange::ChangingMode);
  state.bodies.edit(id).settings = plan.settings;
  if (plan.mass) storeMass(world, check, id, *plan.mass);
  carryVelocity(world, id, oldPivot, retyped);
  if (retyped || disabled) state.commands.erase(id);
  if (changesMode) announce(world, check, id, BodyChange::ChangedMode);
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
  const bool newMass =
      plan.mass && tuneMass(world, call, id, *plan.mass, plan.disturbed.cause(Effect::Mass));
  if (now.type != BodyType::Dynamic || !now.enabled) return;

  constexpr std::array kWrites{std::pair{Effect::Damping, &Command::writeDamping},
                               std::pair{Effect::Gravity, &Command::writeGravity},
                               std::pair{Effect::Ccd, &Command::writeCcd}};
  forEachDifference(*old, now, world.dimension, [&](const RowInfo& row) {
    for (const auto& [effect, write] : kWrites) {
      if (!row.disturbs.contains(effect)) continue;
      if (world.tuning == nullptr) return warnNotLive(world, call, row.key);
      commandFor(state, id).*write = true;
    }
  });
  if (wake == Wake::Yes && (newMass || plan.disturbed.has(Effect::Gravity))) wakeBody(world, id);
}

void applyEdit(World& world, Checker& check, BodyId id, const Plan& plan, Wake wake) {
  const BodyRecord& body = world.state.bodies[id];
  if (sameBits(body.settings, plan.settings)) return;
  if (plan.disturbed.has(Effect::Rebuild) ||
      (body.dynamic() && plan.disturbed.has(Effect::RebuildIfDynamic))) {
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

void ConfigureBody::run(World& world, Checker& check) const {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr) return;
  if (const auto plan = planEdit(world, check, *body, settings))
    applyEdit(world, check, id, *plan, wake);
}

void SetControlMode::run(World& world, Checker& check) const {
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
  const auto plan = planEdit(world, check, *body, desc);
  if (!plan || !checkMotion(world, desc, check) ||
      !checkEdit(world, *body, {.rotation = desc.rotation}, check))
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

void IgnoreBody::run(World& world, Checker& check) const {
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
  announce(world, check, id, BodyChange::Refiltered);
  refilterPair(world, id, other, check);
}

}  // namespace keel::detail
