#include "retake/group_joints.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kinds/joints/joints.hpp"
#include "retake/core_joints.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
void GroupJoints::begin(Group& group, const JointLoads& earlier) {
  const World& world = group.world();
  ids_.clear();
  for (const Participant& member : group.members())
    ids_.insert(ids_.end(), member.record->joints.begin(), member.record->joints.end());
  sortUnique(ids_);
  joints_.clear();
  for (const JointId id : ids_) {
    const JointRecord& record = world.state.joints[id];
    const SolverJoint& solver = record.spec->solver;
    if (!acts(world.state, *record.spec)) continue;
    const JointLoad* load = earlier.find(id);
    Joint& joint =
        joints_.emplace_back(Joint{.record = &record,
                                   .a = group.meet(solver.bodyA),
                                   .b = group.meet(solver.bodyB),
                                   .motor = motorOf(world, record),
                                   .nearAngle = nearAngleOf(record),
                                   .reach = kInfinity,
                                   .load = load != nullptr ? *load : JointLoad{.id = id}});
    joint.tension = record.reaction.value_or(JointReaction{}).force * (group.step().seconds() / 2);
    for (const std::size_t end : {joint.a, joint.b}) {
      if (group.isMember(end) && group[end].reach > 0)
        joint.reach = std::min(joint.reach, group[end].reach);
    }
    if (joint.reach == kInfinity) joint.reach = kReachOfNothing;
    if (solver.type == JointType::Gear) {
      joint.load.slip = joint.load.slip.value_or(record.slip);
      joint.pose = poseBetween(solver, flightOf(group, joint.a), flightOf(group, joint.b));
      joint.housing = group.meet(housingOf(world.state, *record.spec));
      joint.housingRotation = flightOf(group, joint.housing).pose.rotation;
    }
  }
  for (Joint& joint : joints_) {
    const JointKind& kind = joint.record->spec->desc.kind;
    const auto* ball = kind.as<SphericalJoint>();
    if (kind.type() == JointType::Target ||
        (ball != nullptr && ball->motor && !ball->motor->softness))
      joint.burden = burdenOf(group, joint);
  }
}

// The burden is on the side of the body that a target holds, or that a motor turns.
Burden GroupJoints::burdenOf(Group& group, const Joint& joint) {
  const JointSpec& spec = *joint.record->spec;
  const bool grabsA = spec.solver.type == JointType::Target && spec.desc.bodyB;
  const bool onA = group.isMember(joint.a) && (grabsA || !group.isMember(joint.b));
  carried_.assign(1, onA ? joint.a : joint.b);
  const Vec3 anchor =
      flightOf(group, carried_[0]).pose * (onA ? spec.solver.frameA : spec.solver.frameB).position;
  Burden burden;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t next = 0; next < carried_.size(); ++next) {
    const Participant& body = group[carried_[next]];
    const MassProperties& mass = *body.mass;
    burden.mass += mass.mass;
    burden.moment += std::max({mass.moments.x, mass.moments.y, mass.moments.z}) +
                     mass.mass * lengthSquared(body.flight.center() - anchor);
    for (const JointId id : body.record->joints) {
      const auto other = std::ranges::lower_bound(
          joints_, id, {}, [](const Joint& each) { return each.record->id; });
      if (other == joints_.end() || other->record->id != id || &*other == &joint) continue;
      const std::size_t far = other->a == carried_[next] ? other->b : other->a;
      if (group.isMember(far) && std::ranges::count(carried_, far) == 0) carried_.push_back(far);
    }
  }
  return burden;
}

float GroupJoints::measure(Group& group) {
  float strain = 0;
  for (Joint& joint : joints_) {
    if (joint.load.breaking) continue;
    const JointSpec& spec = *joint.record->spec;
    const SolverJoint& solver = spec.solver;
    const Flight a = flightOf(group, joint.a);
    const jacobian::JointPose pose = poseBetween(solver, a, flightOf(group, joint.b));
    if (joint.load.slip) {
      const Quat housing = flightOf(group, joint.housing).pose.rotation;
      joint.turns.housing = housing * inverse(std::exchange(joint.housingRotation, housing));
      *joint.load.slip +=
          gearSlipBetween(spec, joint.pose, pose, joint.reach, std::exchange(joint.turns, {}));
      joint.housingTerm = housingTermOf(spec, pose, joint.reach);
    }
    joint.pose = pose;
    joint.rows = rowsOf(spec, pose, a.pose * solver.frameA.position, joint.reach,
                        joint.load.slip.value_or(joint.nearAngle));
    strain = std::max(strain, strainOf(solver, joint.rows, joint.reach));
  }
  return strain;
}

JointReaction GroupJoints::impulseOf(const Joint& joint, const ExactSolver& solver) const {
  Vec3 force;
  Vec3 torque;
  for (std::size_t row = joint.firstRow; row < joint.endRow; ++row) {
    force += solved_[row].linear * solver.impulseOf(row);
    torque += solved_[row].angularB * solver.impulseOf(row);
  }
  return {force, torque - cross(joint.pose.armB, force)};
}

void GroupJoints::addCorrection(const ExactSolver& solver, float share) {
  for (Joint& joint : joints_)
    joint.load.impulse = joint.load.impulse + impulseOf(joint, solver) * share;
}

bool GroupJoints::capEfforts(const ExactSolver& solver, bool every) {
  bool exceeded = false;
  for (Joint& joint : joints_) {
    if (joint.caps || joint.sharedCap == kInfinity) continue;
    const std::size_t row = joint.sharingRow;
    const Vec3 impulse{solver.impulseOf(row), solver.impulseOf(row + 1), solver.impulseOf(row + 2)};
    const bool exceeds = length(impulse) > joint.sharedCap;
    if (exceeds || every) joint.caps = absolute(normalized(impulse)) * joint.sharedCap;
    exceeded = exceeded || exceeds;
  }
  return exceeded;
}

// Breaking the weakest joint may spare the others, so they wait for another solve.
bool GroupJoints::breakOverloaded(const World& world, float until, bool every) {
  constexpr float kAsBad = 0.95F;
  const auto overloadOfWhole = [&world](const Joint& joint) {
    const JointSpec& spec = *joint.record->spec;
    return joint.load.breaking || !spec.breakable()
               ? 0
               : overloadOf(world, spec, joint.load.impulse + joint.impulse);
  };
  float worst = 0;
  for (const Joint& joint : joints_) worst = std::max(worst, overloadOfWhole(joint));
  if (!(worst > 1)) return false;
  for (Joint& joint : joints_) {
    const float overload = overloadOfWhole(joint);
    if (overload <= 1 || (!every && overload < kAsBad * worst)) continue;
    const float spent = overloadOf(world, *joint.record->spec, joint.load.impulse);
    joint.load.breaking = (joint.load.impulse + joint.impulse) * (1 / (joint.load.seconds + until));
    joint.impulse = joint.impulse * (std::max(1 - spent, 0.0F) / (overload - spent));
    joint.yields = true;
  }
  return true;
}

void GroupJoints::accept() {
  for (Joint& joint : joints_) {
    joint.load.impulse = joint.load.impulse + joint.impulse;
    joint.tension = joint.load.breaking ? Vec3{} : joint.impulse.force;
    joint.yields = false;
    joint.caps.reset();
  }
}

void GroupJoints::drift(Group& group, float seconds) {
  for (Joint& joint : joints_) {
    if (joint.load.slip) {
      joint.turns.spunA += flightOf(group, joint.a).angular * seconds;
      joint.turns.spunB += flightOf(group, joint.b).angular * seconds;
      joint.turns.spunHousing += flightOf(group, joint.housing).angular * seconds;
    }
    if (!joint.record->spec->countsTurns || joint.load.breaking) continue;
    const float spin = spinAbout(joint.pose, flightOf(group, joint.a), flightOf(group, joint.b));
    joint.nearAngle = joint.rows.items[jacobian::kMotorRow].value + spin * seconds;
    joint.load.angleBefore = joint.nearAngle - spin * (joint.load.seconds + group.time() + seconds);
  }
}

}  // namespace keel::detail
