// The command buffer: what waits for the next step, and how it reaches the solver, in ascending id.
#include <algorithm>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/locks.hpp"
#include "core/solver_link.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/phases.hpp"

namespace keel::detail {
namespace {

bool checkPush(const World& world, Push kind, Vec3 amount, Checker& check) {
  switch (kind) {
    case Push::Force: return check.linear("force", amount, limits::kMaxEffort, world.si.force);
    case Push::Impulse: return check.linear("impulse", amount, limits::kMaxEffort, world.si.force);
    case Push::Torque: return check.angular("torque", amount, limits::kMaxEffort, world.si.torque);
    case Push::AngularImpulse: break;
  }
  return check.angular("impulse", amount, limits::kMaxEffort, world.si.torque);
}

// The sum is taken in doubles, because a great impulse on a tiny mass overflows a float before it
// can be bounded.
Vec3 afterImpulse(Vec3 velocity, Vec3 impulse, Vec3 resistance) {
  const auto along = [](double speed, double push, double inertia) {
    return inertia > 0 ? speed + push / inertia : speed;
  };
  return boundedSpeed(along(velocity.x, impulse.x, resistance.x),
                      along(velocity.y, impulse.y, resistance.y),
                      along(velocity.z, impulse.z, resistance.z));
}

void applyImpulsesTo(World& world, const BodyRecord& body, const Command& command, Motion& motion) {
  const BodySettings& settings = *body.settings;
  const MassProperties& mass = *body.mass;
  if (command.impulse != Vec3{}) {
    const Vec3 impulse = freeLinear(command.impulse, settings, world.dimension);
    writeSolvedLinear(world, motion,
                      afterImpulse(motion.linear, impulse, {mass.mass, mass.mass, mass.mass}));
  }
  if (command.angularImpulse != Vec3{}) {
    const Quat axes = motion.frame().rotation * mass.axes;
    const Vec3 impulse = freeAngular(command.angularImpulse, settings, world.dimension);
    const Vec3 change = axes * afterImpulse({}, inverse(axes) * impulse, mass.moments);
    const Vec3 sum = motion.angular + freeAngular(change, settings, world.dimension);
    motion.angular = boundedSpeed(sum.x, sum.y, sum.z);
  }
  world.bodyAccess->setVelocity(body.id, motion.linear, motion.angular);
}

// Scales a force or a torque down to one that adds at most `limits::kMaxSpeed` in a step. Solvers
// square a speed before they clamp it, so the acceleration has a bound of its own.
Vec3 clampEffort(Vec3 effort, float inertia, float dt) {
  const Vec3 size = absolute(effort);
  const double largest = std::max({size.x, size.y, size.z});
  const double most = inertia * std::min(double{limits::kMaxSpeed} / dt, 1e12);
  return largest > most ? effort * static_cast<float>(most / largest) : effort;
}

}  // namespace

Effort effortOn(const World& world, const Command& command) {
  const BodyRecord& body = world.state.bodies[command.id];
  const float dt = world.state.lastDt;
  const Vec3 moments = body.mass->moments;
  const float leastMoment =
      world.dimension == Dimension::Two ? moments.z : std::min({moments.x, moments.y, moments.z});
  return {
      clampEffort(freeLinear(command.force, *body.settings, world.dimension), body.mass->mass, dt),
      clampEffort(freeAngular(command.torque, *body.settings, world.dimension), leastMoment, dt)};
}

void PushBody::run(World& world, Checker& check) const {
  State& state = world.state;
  const SiFactors& si = world.si;
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr || !checkPush(world, kind, amount, check) ||
      (point && !check.linear("point", *point, limits::kMaxCoordinate, si.length))) {
    return;
  }
  if (!body->dynamic() || !body->settings->enabled) return;

  const bool turns = kind == Push::Torque || kind == Push::AngularImpulse;
  const Vec3 linear = turns ? Vec3{} : flatLinear(amount, world.dimension) * si.force;
  Vec3 angular = turns ? flatAngular(amount, world.dimension) * si.torque : Vec3{};
  if (point) {
    const Vec3 center = centerOf(*body, state.motionOf(*body));
    angular = cross(flatLinear(*point, world.dimension) * si.length - center, linear);
  }
  if (linear == Vec3{} && angular == Vec3{}) return;

  Command& command = commandFor(state, id);
  const bool lasts = kind == Push::Force || kind == Push::Torque;
  (lasts ? command.force : command.impulse) += linear;
  (lasts ? command.torque : command.angularImpulse) += angular;
  command.requestWake();
}

void CommandSleep::run(World& world, Checker& check) const {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr) return;
  const BodySettings& settings = *body->settings;
  if (maySleep(world, settings)) {
    if (!settings.enabled) return;
    commandFor(world.state, id).sleep = asleep ? SleepCommand::Sleep : SleepCommand::Wake;
  } else if (asleep && !body->dynamic()) {
    check.refuse(ErrorCode::InvalidState, "type", "is {}; it must be Dynamic to sleep",
                 toString(settings.type));
  } else if (asleep && !world.capabilities.features.contains(Feature::Sleep)) {
    check.refuse(ErrorCode::Unsupported, {}, "the {} adapter does not support sleep",
                 world.adapter->name());
  } else if (asleep) {
    check.refuse(ErrorCode::InvalidState, settings.canSleep ? "sleeping.enabled" : "canSleep",
                 "is false; it must be true to sleep");
  }
}

void applyPropertyWrites(World& world) {
  world.state.commands.compact();
  if (world.tuning == nullptr) return;
  for (const Command& command : world.state.commands) {
    if (!command.tunes()) continue;
    const BodyRecord& record = world.state.bodies[command.id];
    const SolverBody body = toSolver(world, record, world.state.motionOf(record));
    if (command.writeMass) world.tuning->setMassProperties(body.id, body.mass);
    if (command.writeDamping)
      world.tuning->setDamping(body.id, body.linearDamping, body.angularDamping);
    if (command.writeGravity) world.tuning->setGravityScale(body.id, body.gravityScale);
    if (command.writeCcd) world.tuning->setCcd(body.id, body.ccd, body.ccdPredictionDistance);
  }
}

void applySleepCommands(World& world) {
  const State& state = world.state;
  for (const Command& command : state.commands) {
    const bool wakes = command.sleep == SleepCommand::Wake ||
                       (command.sleep == SleepCommand::WakeIfAsleep && !state.isAwake(command.id));
    if (wakes) {
      wakeBody(world, command.id);
    } else if (command.sleep == SleepCommand::Sleep &&
               maySleep(world, *state.bodies[command.id].settings)) {
      putToSleep(world, command.id);
    }
  }
}

void applyImpulses(World& world) {
  State& state = world.state;
  for (const Command& command : state.commands) {
    if (command.impulse == Vec3{} && command.angularImpulse == Vec3{}) continue;
    if (ActiveBody* entry = state.active.find(command.id); entry != nullptr && entry->awake)
      applyImpulsesTo(world, state.bodies[command.id], command, entry->motion);
  }
}

}  // namespace keel::detail
