// The checks on the solver's joints.
#include <algorithm>
#include <cmath>

#include "core/warnings.hpp"
#include "kinds/characters/shoves.hpp"
#include "kinds/joints/joints.hpp"
#include "retake/faults.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// A strained joint stays with the core for this long after the solver last failed it. The solver
// meanwhile finds its load.
constexpr float kStrainSeconds = 0.5F;

// Above this ratio of masses a joint is allowed less error, so that its load is caught before it
// falls.
constexpr float kEvenMasses = 16;

// A joint that begins a step thousands of its bodies' sizes apart is left to the solver.
constexpr float kHopelessStrain = 1e5F;

float unevenness(float heavy, float light) {
  const float over = std::max(heavy / light / kEvenMasses, 1.0F);
  return over * over;
}

// A joint between its two bodies, as they began the step or as they end it. A character ends where
// its moves did, unless its `shoves` are given.
struct Stance {
  Stance(SolvedStep& step, const JointRecord& joint, bool atEnd, const Shoves* shoves = nullptr) {
    const State& state = step.world().state;
    const SolverJoint& solver = joint.spec->solver;
    const auto flightOf = [&](BodyId id) {
      if (!id) return Flight{};
      const BodyRecord& body = state.bodies[id];
      Flight flight = step.startingFlight(body);
      if (!body.dynamic()) {
        flight.pose = flight.after(atEnd ? step.seconds() : 0);
        if (const Shove* shove = shoves != nullptr ? shoves->find(id) : nullptr)
          flight.pose.position += shove->shift;
      } else if (const BodyMotion* end = atEnd ? step.endOf(id) : nullptr) {
        flight = {end->pose, flight.pivot, end->linearVelocity, end->angularVelocity};
      }
      const ActiveBody* entry = state.active.find(id);
      if (body.dynamic() && entry != nullptr && entry->reach > 0)
        reach = std::min(reach, entry->reach);
      return flight;
    };
    const Flight a = flightOf(solver.bodyA);
    const Flight b = flightOf(solver.bodyB);
    if (reach == kInfinity) reach = kReachOfNothing;
    pose = poseBetween(solver, a, b);
    const float turn =
        atEnd && joint.spec->countsTurns ? spinAbout(pose, a, b) * step.seconds() : 0;
    const float rounding = 1 + 2e-6F * sizeOf(b.pose.position) / unseenGap(reach);
    strain = strainOf(solver, jacobian::rowsOf(solver, pose, nearAngleOf(joint) + turn), reach) /
             rounding;
    mostUneven = 0.5F * unseenGap(reach) / (2e-6F * sizeOf(b.pose.position) + 1e-5F);
  }

  jacobian::JointPose pose;
  float reach{kInfinity};
  float strain;
  float mostUneven;  // beyond this, rounding alone would count as strain
};

// Returns whether the joint's load swings one of its bodies faster than the solver's step can
// follow.
bool outrunsStep(SolvedStep& step, const JointRecord& joint, const Stance& stance) {
  const World& world = step.world();
  const Vec3 impulse =
      joint.reaction.value_or(JointReaction{}).force * (step.seconds() * step.seconds());
  const auto swings = [&](BodyId id, Vec3 arm) {
    if (!id || !world.state.bodies[id].dynamic()) return false;
    const MassProperties& mass = *world.state.bodies[id].mass;
    const BodyMotion* end = step.endOf(id);
    const Quat rotation = normalized((end != nullptr ? *end : step.startOf(id)).pose.rotation);
    return std::abs(dot(impulse, arm)) > swingMomentOf(mass, rotation, arm, world.dimension) ||
           (!joint.spec->rigid && sizeOf(impulse) > mass.mass * sizeOf(stance.pose.gap) / 2);
  };
  return swings(joint.spec->solver.bodyA, stance.pose.armA) ||
         swings(joint.spec->solver.bodyB, stance.pose.armB);
}

float unevennessOf(const State& state, const SolverJoint& joint) {
  if (!joint.bodyA || !state.bodies[joint.bodyA].dynamic() || !state.bodies[joint.bodyB].dynamic())
    return 1;
  const float a = state.bodies[joint.bodyA].mass->mass;
  const float b = state.bodies[joint.bodyB].mass->mass;
  return unevenness(std::max(a, b), std::min(a, b));
}

// Returns the speed at which the solver has left the joint coming apart.
float slipOf(SolvedStep& step, const JointRecord& joint) {
  const SolverJoint& solver = joint.spec->solver;
  const auto flightOf = [&step](BodyId id) {
    if (!id) return Flight{};
    const BodyRecord& body = step.world().state.bodies[id];
    Flight flight = step.startingFlight(body);
    if (const BodyMotion* end = body.dynamic() ? step.endOf(id) : nullptr) {
      flight.linear = end->linearVelocity;
      flight.angular = end->angularVelocity;
      if (step.world().capabilities.traits.subSteps)
        flight.pose = end->pose;  // where it last solved
    }
    return flight;
  };
  const Flight a = flightOf(solver.bodyA);
  const Flight b = flightOf(solver.bodyB);
  float slip = 0;
  for (const jacobian::Row& row :
       jacobian::rowsOf(solver, poseBetween(solver, a, b), nearAngleOf(joint))) {
    const float rate = dot(row.linear, b.linear - a.linear) + dot(row.angularB, b.angular) -
                       dot(row.angularA, a.angular);
    if (row.linear == Vec3{}) continue;
    if (row.kind == jacobian::Row::Kind::Lock) slip = std::max(slip, std::abs(rate));
    if (row.kind == jacobian::Row::Kind::Limit && row.value <= 0) slip = std::max(slip, -rate);
  }
  return slip;
}

// A load that the solver lets fall must be stopped later, with a jerk that the joint never had. The
// slips of a whole chain add up in that, so each is held to a small share of what would break it.
bool storesUpAJerk(SolvedStep& step, const JointRecord& joint, float heaviest) {
  constexpr float kShare = 0.003F;
  const float bearable = joint.spec->desc.breakForce * step.world().si.force * step.seconds();
  return bearable < kInfinity && heaviest * slipOf(step, joint) > kShare * bearable;
}

float strainSecondsOf(SolvedStep& step, const JointRecord& joint, float before, float heaviest) {
  constexpr float kCalm = 0.25F;
  constexpr float kCalmSlip = 0.1F;  // unseen gaps a second
  const Stance stance(step, joint, true);
  const float strain =
      stance.strain * std::min(unevennessOf(step.world().state, joint.spec->solver),
                               std::max(stance.mostUneven, 1.0F));
  const auto isUnfit = [&] {
    return strain > kCalm || outrunsStep(step, joint, stance) ||
           slipOf(step, joint) > kCalmSlip * unseenGap(stance.reach);
  };
  if (strain > 1 || storesUpAJerk(step, joint, heaviest) || (before > 0 && isUnfit()))
    return kStrainSeconds;
  return std::max(before - step.seconds(), 0.0F);
}

}  // namespace

void JointChecks::begin(const World& world) {
  wantsAll_ = world.options.subSteps > 1;  // to add up their reactions
  bodies_.clear();
  joints_.clear();
  heaviest_ = 0;
  lightest_ = kInfinity;
}

void JointChecks::offerLightBodies(const SolvedStep& step) {
  for (const BodyMotion& end : step.world().scratch.output.moved) {
    const ActiveBody* body = step.world().state.active.find(end.body);
    if (body == nullptr || !body->hasJoint || body->mass == 0 || end.sleeping) continue;
    const Vec3 correction =
        end.pose.position - step.startOf(*body).pose.position - end.linearVelocity * step.seconds();
    if (isCorrected(*body, lengthSquared(correction), unevenness(heaviest_, body->mass)))
      bodies_.push_back(body->id);
  }
}

// A contact may push a body back as far as its joint pulls it, and then no correction shows.
void JointChecks::offerPressedBodies(const SolvedStep& step) {
  const State& state = step.world().state;
  for (const TouchingPair pair : step.world().scratch.output.touching) {
    const ActiveBody* light = state.active.find(state.colliders[pair.a].body);
    const ActiveBody* heavy = state.active.find(state.colliders[pair.b].body);
    if (light == nullptr || heavy == nullptr) continue;
    if (heavy->mass < light->mass) std::swap(light, heavy);
    if (light->hasJoint && light->mass > 0 && heavy->mass > 2 * light->mass)
      bodies_.push_back(light->id);
  }
}

void JointChecks::run(SolvedStep& step, JointLoads& loads, Vector<Fault>& faults) {
  const World& world = step.world();
  const State& state = world.state;
  const auto loadOf = [&](JointId id) -> JointLoad& {
    JointLoad* found = loads.find(id);
    return found != nullptr
               ? *found
               : loads.insert({.id = id, .strainSeconds = state.joints[id].strainSeconds});
  };
  for (const Fault& fault : faults) {
    if (fault.kind != Fault::Kind::Load) continue;
    for (const JointId id : state.bodies[fault.body].joints) {
      loadOf(id).strainSeconds = kStrainSeconds;
      joints_.push_back(id);
    }
  }
  if (heaviest_ > kEvenMasses * lightest_) offerLightBodies(step);
  if (heaviest_ > 0) offerPressedBodies(step);
  for (const BodyId body : bodies_) {
    const SharedArray<JointId>& joints = state.bodies[body].joints;
    joints_.insert(joints_.end(), joints.begin(), joints.end());
  }
  sortUnique(joints_);
  std::erase_if(joints_,
                [&](JointId id) { return !holdsDynamicBody(state, *state.joints[id].spec); });

  const bool reacts = world.capabilities.features.contains(Feature::JointReactions);
  for (const JointId id : joints_) {
    const JointRecord& joint = state.joints[id];
    JointLoad& load = loadOf(id);
    const SolverJoint& solver = joint.spec->solver;
    const BodyId moved = state.bodies[solver.bodyB].dynamic() ? solver.bodyB : solver.bodyA;
    if (joint.spec->needsCore) {
      load.strainSeconds = 0;
      faults.push_back({Fault::Kind::Mechanism, moved});
      continue;
    }
    load.strainSeconds = strainSecondsOf(step, joint, load.strainSeconds, heaviest_);
    const bool breaks = reacts && joint.spec->breakable() &&
                        overloadOf(world, *joint.spec,
                                   load.impulse + world.joints->reaction(id) * step.seconds()) > 1;
    if (load.strainSeconds == 0 && !breaks && !load.breaking) continue;
    if (!(Stance(step, joint, false).strain < kHopelessStrain)) continue;
    faults.push_back({Fault::Kind::Joint, moved});
  }
}

void warnIfParted(SolvedStep& step, const JointRecord& joint) {
  constexpr float kParted = 10;
  World& world = step.world();
  const JointDesc& desc = joint.spec->desc;
  const float strain = Stance(step, joint, true, &shovesOf(world)).strain;
  if (!(strain > kParted)) return;
  const float earlier = Stance(step, joint, false).strain;
  if (earlier <= kParted || strain < 0.99F * earlier) return;
  const auto isClosing = [&](JointId id) {
    const JointRecord& other = world.state.joints[id];
    if (other.spec->isCoreKind() || !acts(world.state, *other.spec)) return false;
    const float before = Stance(step, other, false).strain;
    return before > kParted && Stance(step, other, true, &shovesOf(world)).strain < 0.9F * before;
  };
  for (const BodyId body : {joint.spec->solver.bodyA, joint.spec->solver.bodyB}) {
    if (body && world.state.bodies[body].dynamic() &&
        std::ranges::any_of(world.state.bodies[body].joints, isClosing))
      return;
  }
  if (!world.diagnostics.first(desc.bodyA, "parted")) return;
  Checker call("step");
  call.about(desc.name, desc.bodyA);
  warn(world, call, ErrorCode::LimitExceeded, {},
       fmt::format("joint #{} has parted: it is being forced further than it can go, or is one of "
                   "too many in a net to be held",
                   serialOf(joint.id)));
}

}  // namespace keel::detail
