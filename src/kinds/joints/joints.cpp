// Adding, editing and removing joints.
#include "kinds/joints/joints.hpp"

#include <algorithm>
#include <cmath>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/kind.hpp"
#include "kinds/joints/position.hpp"
#include "kinds/joints/spec.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

// Returns whether the arm from the centre of mass to the joint adds more than `kMostAdded` times
// the body's own inertia about any principal axis.
bool isLongArm(const MassProperties& mass, const Pose& frame) {
  constexpr float kMostAdded = 5;
  const Vec3 arm = inverse(mass.axes) * (frame.position - mass.center);
  const Vec3 squared = times(arm, arm);
  const auto exceeds = [&](float away, float moment) {
    return moment > 0 && mass.mass * away > kMostAdded * moment;
  };
  return exceeds(squared.y + squared.z, mass.moments.x) ||
         exceeds(squared.x + squared.z, mass.moments.y) ||
         exceeds(squared.x + squared.y, mass.moments.z);
}

// Adds the joint to its bodies' lists, or takes it out.
void link(World& world, Checker& check, JointId id, const JointSpec& spec, bool linked) {
  forEachBodyOf(spec, [&](BodyId body) {
    SharedArray<JointId>& joints = world.state.bodies.edit(body).joints;
    joints = linked ? joints.with(id) : joints.without(id);
    refreshActive(world.state, body);
  });
  if (spec.desc.bodyB && !spec.desc.collide) {
    refilterPair(world, spec.desc.bodyA, spec.desc.bodyB, check);
    forEachBodyOf(spec, [&](BodyId body) {  // only a controller's sweeps heed joints
      if (world.state.bodies[body].controller) announce(world, check, body, BodyChange::Refiltered);
    });
  }
  wakeBodiesOf(world, spec);
}

// Makes a joint's record from the bodies' present poses. A hinge starts from the turn nearest
// `position`.
JointRecord makeJointRecord(const State& state, JointId id, std::shared_ptr<const JointSpec> spec,
                            float position) {
  JointRecord joint{.id = id, .spec = std::move(spec)};
  if (!joint.spec->countsTurns) return joint;
  const Limits range = joint.spec->solver.limits.value_or(Limits{position, position});
  joint.nearAngle = std::clamp(position, range.min, range.max);
  joint.nearLimit = nearLimitAt(*joint.spec, positionOf(state, joint));
  return joint;
}

// Returns the kind without what an edit can change while the solver's joint stands.
JointKind buildOf(const JointKind& kind) {
  if (const auto* ball = kind.as<SphericalJoint>())
    return SphericalJoint{ball->axis, ball->coneHalfAngle, ball->twist};
  return kind.type() == JointType::General ? GeneralJoint{} : withFreeAxis(kind, {});
}

// Returns whether a solver would build the same joint from both, apart from limits, a motor and
// drives.
bool sameBuild(const JointSpec& first, const JointSpec& second) {
  const JointDesc& a = first.desc;
  const JointDesc& b = second.desc;
  if (a.bodyA != b.bodyA || a.bodyB != b.bodyB || a.collide != b.collide ||
      a.kind.type() != b.kind.type())
    return false;
  if (a.kind.type() == JointType::Distance) return a.frames == b.frames && a.kind == b.kind;
  return first.isCoreKind() || (a.frames == b.frames && buildOf(a.kind) == buildOf(b.kind));
}

// Returns the rope that a solver has in the place of a kind that it lacks. It keeps the two bodies
// in one island, and but for a distance joint's it is always slack.
SolverJoint standInFor(const JointRecord& joint) {
  const SolverJoint& whole = joint.spec->solver;
  SolverJoint rope{.id = joint.id,
                   .type = JointType::Rope,
                   .bodyA = whole.bodyA,
                   .bodyB = whole.bodyB,
                   .length = limits::kMaxSize,
                   .collide = whole.collide};
  if (whole.type != JointType::Distance) return rope;
  rope.frameA = whole.frameA;
  rope.frameB = whole.frameB;
  rope.length = std::max(whole.limits->max, kShortestRod);
  return rope;
}

void retuneInSolver(World& world, const JointRecord& old, const JointRecord& edited) {
  const SolverJoint solver = toSolver(world.state, edited);
  const SolverJoint solverBefore = toSolver(world.state, old);
  const bool wasSteered = old.spec->target.has_value();  // so the solver has another speed
  if (wasSteered || solver.motor != solverBefore.motor) {
    world.joints->setMotor(edited.id, solver.motor);
  }
  if (solver.general || solver.limits != solverBefore.limits) world.joints->retuneJoint(solver);
}

void retune(World& world, const JointRecord& old, const JointRecord& edited) {
  const JointDesc& before = old.spec->desc;
  const JointDesc& after = edited.spec->desc;
  JointRecord& stored = world.state.joints.edit(edited.id) = edited;
  stored.reaction = old.reaction;
  stored.strainSeconds = old.strainSeconds;
  forEachBodyOf(*edited.spec, [&world](BodyId body) { refreshActive(world.state, body); });
  if (!holdsDynamicBody(world.state, *edited.spec)) return;
  if (isInSolver(world.state, *edited.spec)) retuneInSolver(world, old, edited);
  if (before.kind != after.kind || before.frames != after.frames ||
      before.breakForce != after.breakForce || before.breakTorque != after.breakTorque) {
    wakeBodiesOf(world, *edited.spec);
  }
}

void rebuild(World& world, Checker& check, const JointRecord& old, const JointRecord& edited) {
  withdrawJoint(world, old.id);
  link(world, check, old.id, *old.spec, false);
  world.state.joints.edit(edited.id) = edited;
  link(world, check, edited.id, *edited.spec, true);
  submitJoint(world, edited.id, check);
}

}  // namespace

bool acts(const State& state, const JointSpec& spec) {
  bool enabled = true;
  bool yields = false;
  forEachBodyOf(spec, [&](BodyId id) {
    enabled = enabled && state.bodies[id].settings->enabled;
    yields = yields || state.bodies[id].yields();
  });
  return enabled && yields;
}

bool holdsDynamicBody(const State& state, const JointSpec& spec) {
  bool dynamic = false;
  forEachBodyOf(spec, [&](BodyId id) { dynamic = dynamic || state.bodies[id].dynamic(); });
  return dynamic && acts(state, spec);
}

// A joint to the world joins no islands, so it needs no slack stand-in.
bool isInSolver(const State& state, const JointSpec& spec) {
  return (!spec.isCoreKind() || spec.desc.bodyB || spec.solver.type == JointType::Distance) &&
         holdsDynamicBody(state, spec);
}

SolverJoint toSolver(const State& state, const JointRecord& joint) {
  if (joint.spec->isCoreKind()) return standInFor(joint);
  SolverJoint solver = joint.spec->solver;
  solver.id = joint.id;
  solver.limits = solverLimits(joint);
  if (joint.spec->target) solver.motor->velocity = 0;  // until the step steers it
  const auto hangsFar = [&state](BodyId body, const Pose& frame) {
    return body && state.bodies[body].dynamic() && isLongArm(*state.bodies[body].mass, frame);
  };
  solver.longArm = hangsFar(solver.bodyA, solver.frameA) || hangsFar(solver.bodyB, solver.frameB);
  return solver;
}

bool Joints::isAttachedByMass(const State& state, const BodyRecord& body,
                              const MassProperties& oldMass) {
  return body.mass->center != oldMass.center || std::ranges::any_of(body.joints, [&](JointId id) {
           const SolverJoint& joint = state.joints[id].spec->solver;
           const Pose& frame = joint.bodyA == body.id ? joint.frameA : joint.frameB;
           return isLongArm(*body.mass, frame) != isLongArm(oldMass, frame);
         });
}

void withdrawJoint(World& world, JointId id) {
  if (isInSolver(world.state, *world.state.joints[id].spec)) world.joints->destroyJoint(id);
}

void submitJoint(World& world, JointId id, Checker& check) {
  const JointRecord& joint = world.state.joints[id];
  if (!isInSolver(world.state, *joint.spec)) return;
  if (const Result<> made = world.joints->createJoint(toSolver(world.state, joint)); !made) {
    world.lostJoints.push_back(id);
    failSolver(world, made.error(), check);
  }
}

void wakeBodiesOf(World& world, const JointSpec& spec) {
  forEachBodyOf(spec, [&world](BodyId body) { wakeBody(world, body); });
}

void eraseJoint(World& world, JointId joint, Checker& check) {
  const std::shared_ptr<const JointSpec> spec = world.state.joints[joint].spec;
  withdrawJoint(world, joint);
  link(world, check, joint, *spec, false);
  world.state.joints.erase(joint);
  world.dispatcher.retire(sourceOf(joint));
}

void storeLoad(State& state, JointId id, std::optional<JointReaction> reaction,
               float strainSeconds) {
  const bool wasLoaded = state.joints[id].reaction.has_value();
  if (!wasLoaded && !reaction) return;
  JointRecord& joint = state.joints.edit(id);
  joint.reaction = reaction;
  joint.strainSeconds = strainSeconds;
  if (wasLoaded != reaction.has_value())
    forEachBodyOf(*joint.spec, [&state](BodyId body) { refreshActive(state, body); });
}

JointReaction reactionOf(const World& world, const JointRecord& joint) {
  if (!joint.reaction && joint.spec->isCoreKind()) return {};
  const auto isKnown = joint.reaction ? acts : isInSolver;
  if (world.failure || !isKnown(world.state, *joint.spec)) return {};
  const JointReaction reaction =
      joint.reaction ? *joint.reaction : world.joints->reaction(joint.id);
  const Vec3 sum = reaction.force + reaction.torque;
  if (!std::isfinite(sum.x + sum.y + sum.z)) return {};  // the solver overflowed
  return {reaction.force / world.si.force, reaction.torque / world.si.torque};
}

JointId addJoint(World& world, Checker& check, const JointDesc& desc) {
  State& state = world.state;
  check.about(desc.name);
  std::shared_ptr<const JointSpec> spec = makeJointSpec(world, state, desc, check);
  if (!spec || !checkRoom(state.joints.size() + 1, kMaxSlots, "joints", check)) return {};
  const JointRecord joint =
      makeJointRecord(state, Table<JointRecord>::Forecast(state.joints).next(), spec, 0);
  if (isInSolver(state, *spec) &&
      !checkAdapter(world.joints->createJoint(toSolver(state, joint)), check)) {
    return {};
  }
  link(world, check, state.joints.insert(joint), *spec, true);
  world.dispatcher.introduce(sourceOf(joint.id));
  return joint.id;
}

void updateJoint(World& world, Checker& check, JointId id, const JointDesc& desc) {
  const State& state = world.state;
  const JointRecord* found = require(state.joints, id, check, "joint");
  if (found == nullptr) return;
  const JointRecord old = *found;
  check.about(desc.name);
  const std::shared_ptr<const JointSpec> spec = makeJointSpec(world, state, desc, check);
  if (!spec || sameBits(spec->desc, old.spec->desc)) return;

  if (sameButForLabels(old.spec->desc, spec->desc)) {
    world.state.joints.edit(id).spec = spec;
  } else if (sameBuild(*old.spec, *spec)) {
    retune(world, old, makeJointRecord(state, id, spec, positionOf(state, old)));
  } else {
    const bool sameAxis = withFreeAxis(desc.kind, {}) == withFreeAxis(old.spec->desc.kind, {});
    const bool keepsTurns = sameAxis && spec->desc.frames == old.spec->desc.frames;
    rebuild(world, check, old,
            makeJointRecord(state, id, spec, keepsTurns ? positionOf(state, old) : 0));
  }
}

bool removeJoint(World& world, Checker& check, JointId id) {
  if (world.state.joints.find(id) == nullptr) return false;
  eraseJoint(world, id, check);
  return true;
}

}  // namespace keel::detail
