#include "step/publish.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "core/step_limits.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/settings.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// A NaN fails every comparison here. A kinematic body may have any finite speed, since the solver
// did not cause it.
bool isValidMotion(const State& state, const BodyMotion& motion) {
  const Quat turn = motion.pose.rotation;
  const float speed = lengthSquared(motion.linearVelocity) + lengthSquared(motion.angularVelocity);
  return lengthSquared(motion.pose.position) < limits::kMaxDistance * limits::kMaxDistance &&
         std::isfinite(turn.x + turn.y + turn.z + turn.w) &&
         (speed < kMaxSimulatedSpeed * kMaxSimulatedSpeed ||
          (std::isfinite(speed) && !state.bodies[motion.body].dynamic()));
}

// The squares of the speeds at which the solver's clamp takes hold.
struct Clamps {
  Clamps(const SolverLimits& limits, StepLimits most, float dt)
      : linear(nearly(std::min(limits.maxSpeed, most.distance / dt))),
        angular(nearly(std::min(limits.maxAngularSpeed, most.angle / dt))) {}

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

float squared(float value) { return value * value; }

// Copies solved motion into the state. It runs for every awake body, so it works out once what is
// the same for them all, and takes each value from the solver's record and not from where it has
// just put it.
class Publisher {
 public:
  Publisher(World& world, float dt)
      : world_(world),
        clamps_(world.capabilities.limits, mostPerStep(world), dt),
        metres_(world.si.length),
        slow_(squared(world.settings.sleepLinearThreshold)),
        slowSpin_(squared(world.settings.sleepAngularThreshold)),
        shifted_(squared(world.settings.sleepLinearThreshold * dt + kJitter)) {}

  void publish(ActiveBody& entry, const BodyMotion& solved, Pose& gamePose) const {
    const bool dynamic = entry.type == BodyType::Dynamic;
    const bool moves = dynamic ? entry.awake || !solved.sleeping
                               : entry.awake && entry.type == BodyType::KinematicVelocity;
    if (!moves) return;

    Motion& motion = entry.motion;
    const float speed =
        std::max(lengthSquared(motion.linear), lengthSquared(solved.linearVelocity));
    const float spin = lengthSquared(solved.angularVelocity);
    if (speed >= clamps_.linear || std::max(spin, lengthSquared(motion.angular)) >= clamps_.angular)
      warnIfClamped(world_, entry, solved, clamps_);

    // Solvers push a body out of an overlap, or pull it to its joint, without giving it a velocity.
    // A solver that decides sleep by speed would leave it stuck part of the way.
    const Vec3 position = solved.pose.position;
    const bool corrected = lengthSquared(position - motion.pose.position) > shifted_ &&
                           speed <= slow_ && spin <= slowSpin_;
    if (dynamic) publishVelocity(entry, solved, corrected);

    // The authored position is kept unless the solver changed its SI value, since converting back
    // would round it.
    if (position != motion.pose.position) {
      const Vec3 gamePosition = inUnits(position);
      motion.pose.position = position;
      motion.gamePosition = gamePosition;
      gamePose.position = gamePosition;
    }
    const Quat rotation = flatRotation(solved.pose.rotation, world_.dimension);
    motion.pose.rotation = rotation;
    gamePose.rotation = rotation;
    if (isFar(position)) warnIfFar(world_, stepOf(world_, entry.id), position);
  }

 private:
  static constexpr float kJitter = 0.005F;  // metres

  Vec3 inUnits(Vec3 si) const { return metres_ == 1 ? si : si / metres_; }

  void publishVelocity(ActiveBody& entry, const BodyMotion& solved, bool corrected) const {
    entry.motion.linear = solved.linearVelocity;
    entry.motion.gameLinear = inUnits(solved.linearVelocity);
    entry.motion.angular = solved.angularVelocity;
    if (solved.sleeping) entry.motion.stop();
    if (entry.awake == solved.sleeping) {
      entry.awake = !solved.sleeping;
      recordAsleep(world_.state, entry.id, solved.sleeping);
    }
    if (corrected) deferSleep(world_, entry.id);
  }

  World& world_;
  Clamps clamps_;
  float metres_, slow_, slowSpin_, shifted_;  // the last three are squares
};

}  // namespace

void activateSolvedBodies(World& world) {
  State& state = world.state;
  Vector<BodyId>& nonFinite = world.scratch.nonFinite;
  nonFinite.clear();
  for (const BodyMotion& solved : world.scratch.output.moved) {
    if (state.active.find(solved.body) == nullptr) {
      const BodyRecord* body = state.bodies.find(solved.body);
      if (body == nullptr || !body->dynamic() || solved.sleeping) continue;
      activate(state, solved.body);
    }
    if (!isValidMotion(state, solved)) nonFinite.push_back(solved.body);
  }
  sortUnique(nonFinite);
  state.active.compact();
}

void publishMovedBodies(World& world, float dt) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  reserveSlots(world.moved, state.active.size());
  world.moved.resize(state.active.size());
  scratch.sweptStarts.clear();

  // The poses are copied with memcpy. Assigned as a whole, a pose is put together from pieces and
  // then read back, which stalls the processor.
  MovedBody* listed = world.moved.data();
  for (ActiveBody& entry : state.active) {
    listed->body = entry.id;
    listed->userData = entry.userData;
    for (Pose* pose : {&listed->previous, &listed->current}) {
      std::memcpy(&pose->position, &entry.motion.gamePosition, sizeof(Vec3));
      std::memcpy(&pose->rotation, &entry.motion.pose.rotation, sizeof(Quat));
    }
    ++listed;
    entry.mustPublish = entry.teleported = false;
    if (entry.swept) scratch.sweptStarts.push_back({entry.id, entry.motion.frame()});
  }

  const Publisher publisher(world, dt);
  for (const BodyMotion& solved : scratch.output.moved) {
    ActiveBody* entry = state.active.find(solved.body);
    if (entry == nullptr) continue;
    if (!scratch.nonFinite.empty() && std::ranges::binary_search(scratch.nonFinite, solved.body))
      continue;
    publisher.publish(*entry, solved, world.moved[state.active.positionOf(*entry)].current);
  }
}

void disableNonFiniteBodies(World& world, Checker& check) {
  sortUnique(world.scratch.output.putBack);
  for (const BodyId id : world.scratch.output.putBack) {
    if (world.state.bodies.find(id) == nullptr || !world.diagnostics.first(id, "put back"))
      continue;
    warn(world, stepOf(world, id), ErrorCode::LimitExceeded, {},
         "the solver threw it impossibly far, so it was put back; look for a joint on a long arm");
  }
  for (const BodyId id : world.scratch.nonFinite) {
    const Checker call = stepOf(world, id);
    world.diagnostics.queue(
        Severity::Error, ErrorCode::SolverFailed,
        call.say({},
                 "the solver made its state non-finite or impossibly large, so it was put back, "
                 "stopped and disabled"),
        id);

    withdrawBody(world, check, id);
    State& state = world.state;
    announce(world, check, id, BodyChange::ChangingMode);
    BodySettings settings = *state.bodies[id].settings;
    settings.enabled = false;
    state.bodies.edit(id).settings = makeSettings(world, settings, check);
    announce(world, check, id, BodyChange::ChangedMode);
    editMotion(state, id).stop();
    setAwake(state, id, false);
    markEdited(state, state.bodies[id]);
  }
}

}  // namespace keel::detail
