// Takes the solver's results into the core's state, and builds the moved list.
#include <algorithm>
#include <cmath>

#include "support/sorted.hpp"
#include "world/activity.hpp"
#include "world/motion.hpp"
#include "world/phases.hpp"
#include "world/sleep.hpp"
#include "world/solver_link.hpp"
#include "world/specs.hpp"
#include "world/warnings.hpp"

namespace keel::detail {
namespace {

// One infinity or NaN spoils the sum.
bool isFinite(const BodyMotion& motion) {
  const Quat turn = motion.pose.rotation;
  const Vec3 sum = motion.pose.position + motion.linearVelocity + motion.angularVelocity +
                   Vec3{turn.x, turn.y, turn.z};
  return std::isfinite(sum.x + sum.y + sum.z + turn.w);
}

// The squares of the speeds at which the solver's clamp takes hold.
struct Clamps {
  Clamps(const SolverLimits& limits, float dt)
      : linear(nearly(std::min(limits.maxSpeed, limits.maxDistancePerStep / dt))),
        angular(nearly(std::min(limits.maxAngularSpeed, limits.maxAnglePerStep / dt))) {}

  static float nearly(float speed) { return 0.999F * speed * speed; }

  float linear, angular;
};

Checker stepOf(const World& world, BodyId body) {
  Checker call("step");
  call.about(world.state.bodies[body].label(), body);
  return call;
}

// A kinematic body counts only if the solver really slowed it, since not every solver does.
void warnIfClamped(World& world, const ActiveBody& entry, const BodyMotion& solved,
                   const Clamps& clamps) {
  const auto check = [&](Vec3 before, Vec3 after, float clamp, Warning warning, const char* field,
                         float toSi) {
    if (lengthSquared(before) < clamp && lengthSquared(after) < clamp) return;
    if ((entry.type != BodyType::Dynamic && before == after) || !world.diagnostics.first(warning))
      return;
    warn(world, stepOf(world, entry.id), ErrorCode::LimitExceeded, field,
         fmt::format("reached {:g}, and the {} solver clamps it to {:.4g}",
                     std::max(length(before), length(after)) / toSi, world.adapter->name(),
                     std::sqrt(clamp / Clamps::nearly(1)) / toSi));
  };
  check(entry.motion.linear, solved.linearVelocity, clamps.linear, Warning::ClampedSpeed,
        "linearVelocity", world.si.length);
  check(entry.motion.angular, solved.angularVelocity, clamps.angular, Warning::ClampedSpin,
        "angularVelocity", 1);
}

// Solvers push a body out of an overlap, or pull it to its joint, without giving it a velocity. One
// that sleeps by speed would leave it stuck part of the way.
bool isBeingCorrected(const World& world, const Motion& before, const BodyMotion& solved,
                      float dt) {
  constexpr float kJitter = 0.005F;  // metres
  const float speed = world.settings.sleepLinearThreshold;
  const float spin = world.settings.sleepAngularThreshold;
  const float shift = speed * dt + kJitter;
  return lengthSquared(before.linear) <= speed * speed &&
         lengthSquared(solved.linearVelocity) <= speed * speed &&
         lengthSquared(solved.angularVelocity) <= spin * spin &&
         lengthSquared(solved.pose.position - before.pose.position) > shift * shift;
}

void publishDynamic(World& world, ActiveBody& entry, const BodyMotion& solved, float dt) {
  const bool corrected = isBeingCorrected(world, entry.motion, solved, dt);
  writeSolvedLinear(world, entry.motion, solved.linearVelocity);
  entry.motion.angular = solved.angularVelocity;
  if (solved.sleeping) entry.motion.stop();
  if (entry.awake == solved.sleeping) {
    entry.awake = !solved.sleeping;
    recordAsleep(world.state, entry.id, solved.sleeping);
  }
  if (corrected) wakeBody(world, entry.id);
}

// What was authored stands wherever the solver only rounded it.
void publishPose(const World& world, Motion& motion, const Pose& solved) {
  if (solved.position != motion.pose.position) {
    motion.pose.position = solved.position;
    motion.shownPosition = solved.position / world.si.length;
  }
  motion.pose.rotation = flatRotation(solved.rotation, world.dimension);
}

}  // namespace

void admitSolvedBodies(World& world) {
  State& state = world.state;
  std::vector<BodyId>& nonFinite = world.scratch.nonFinite;
  nonFinite.clear();
  for (const BodyMotion& solved : world.scratch.output.moved) {
    if (state.active.find(solved.body) == nullptr) {
      const BodyRecord* body = state.bodies.find(solved.body);
      if (body == nullptr || !body->dynamic() || solved.sleeping) continue;
      activate(state, solved.body);
    }
    if (!isFinite(solved)) nonFinite.push_back(solved.body);
  }
  sortUnique(nonFinite);
  state.active.tidy();
}

void publishMovedBodies(World& world, float dt) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  world.moved.resize(state.active.size());
  scratch.departures.clear();
  for (ActiveBody& entry : state.active) {
    const Pose pose = entry.motion.shownPose();
    world.moved[state.active.positionOf(entry)] = {entry.id, entry.userData, pose, pose};
    entry.stirred = entry.teleported = false;
    if (entry.swept) scratch.departures.push_back({entry.id, entry.motion.frame()});
  }

  const Clamps clamps(world.capabilities.limits, dt);
  for (const BodyMotion& solved : scratch.output.moved) {
    ActiveBody* entry = state.active.find(solved.body);
    if (entry == nullptr || std::ranges::binary_search(scratch.nonFinite, solved.body)) continue;
    const bool dynamic = entry->type == BodyType::Dynamic;
    const bool moves = dynamic ? entry->awake || !solved.sleeping
                               : entry->awake && entry->type == BodyType::KinematicVelocity;
    if (!moves) continue;

    warnIfClamped(world, *entry, solved, clamps);
    if (dynamic) publishDynamic(world, *entry, solved, dt);
    publishPose(world, entry->motion, solved.pose);
    world.moved[state.active.positionOf(*entry)].current = entry->motion.shownPose();
    if (isFar(solved.pose.position))
      warnIfFar(world, stepOf(world, entry->id), solved.pose.position);
  }
}

void setAsideNonFiniteBodies(World& world, Checker& check) {
  for (const BodyId id : world.scratch.nonFinite) {
    const Checker call = stepOf(world, id);
    world.diagnostics.queue(
        Severity::Error, ErrorCode::SolverFailed,
        call.say({},
                 "the solver made its state non-finite, so it was put back, stopped and disabled"),
        id);

    withdrawBody(world, id);
    State& state = world.state;
    BodySettings settings = *state.bodies[id].settings;
    settings.enabled = false;
    state.bodies.edit(id).settings = makeSettings(world, settings, check);
    ++state.geometryRevision;
    editMotion(state, id).stop();
    setAwake(state, id, false);
    markEdited(state, state.bodies[id]);
  }
}

}  // namespace keel::detail
