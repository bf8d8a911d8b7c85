// The rows that a group's joints give its solver, and the inertia that their loads call for.
#include <algorithm>
#include <cmath>

#include "kinds/joints/joints.hpp"
#include "retake/group_joints.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

using Joint = GroupJoints::Joint;
using RowKind = jacobian::Row::Kind;

// The part of a swing that added inertia lets go on: most of a slow one, and little of a fast one.
Vec3 keptOf(Vec3 spin, float seconds) {
  constexpr float kKeptSwing = 0.9F;
  constexpr float kMostTurn = 0.03F;
  return atMost(spin * kKeptSwing, kMostTurn / seconds);
}

// Returns whether the joint pulls along the line between its ends, and lets that line swing.
bool isStrand(const JointSpec& spec) {
  const JointType type = spec.solver.type;
  return !spec.rigid && type != JointType::Target && type != JointType::Pulley;
}

// A rope, a rod or a spring swings its ends as an arm swings its body, so they get mass across it.
float massAcross(Group& group, const Joint& joint, Vec3 tension, float seconds) {
  if (!isStrand(*joint.record->spec) || joint.pose.gap == Vec3{}) return 0;
  float lightest = kInfinity;
  for (const std::size_t end : {joint.a, joint.b}) {
    if (group.isMember(end)) lightest = std::min(lightest, group[end].mass->mass);
  }
  return seconds * length(tension) / std::max(length(joint.pose.gap), joint.reach) - lightest / 4;
}

// Returns the inertia that a member needs to follow this tension, as a multiple of its own.
float inertiaNeeded(Group& group, std::size_t member, Vec3 arm, Vec3 tension, float seconds) {
  const float needed = seconds * std::abs(dot(tension, arm));
  if (needed == 0 || !group.isMember(member)) return 0;
  return needed / swingMomentOf(*group[member].mass, group[member].flight.pose.rotation, arm,
                                group.world().dimension);
}

jacobian::Row rowAlong(const jacobian::JointPose& pose, Vec3 force, Vec3 torque = {}) {
  return {force, cross(pose.armA + pose.gap, force) + torque, cross(pose.armB, force) + torque};
}

}  // namespace

// Adds the rows of one joint for one solve.
class GroupJoints::RowMaker {
 public:
  RowMaker(GroupJoints& joints, Group& group, ExactSolver& solver, Joint& joint, float seconds)
      : joints_(joints), group_(group), solver_(solver), joint_(joint), seconds_(seconds) {}

  void addAll(bool driven) {
    const SolverJoint& solver = joint_.record->spec->solver;
    if (joint_.yields)
      return add(rowAlong(joint_.pose, joint_.impulse.force, joint_.impulse.torque), 0, {1, 1});
    for (const jacobian::Row& row : joint_.rows) {
      const float most = joint_.motor.maxEffort * seconds_;
      if (row.kind == RowKind::Lock) add(row, 0, {-kInfinity, kInfinity});
      if (row.kind == RowKind::Motor && driven && most > 0)
        add(row, joint_.motor.velocity, {-most, most});
      if (row.kind == RowKind::Limit) addLimit(row, row.value, 1);
      if (row.kind == RowKind::Axis) addAxis(row, axisAt(*solver.general, row), driven);
    }
    if (solver.type == JointType::Spring && driven) {
      addSpring(rowAlong(joint_.pose, normalized(joint_.pose.gap)),
                {solver.stiffness, solver.damping}, solver.length - length(joint_.pose.gap), 0,
                {-kInfinity, kInfinity});
    }
    if (!joint_.record->spec->needsCore) return;
    for (const Actuator& actuator : actuatorsOf(group_.world(), *joint_.record->spec, joint_.pose,
                                                joint_.rows, joint_.burden, seconds_)) {
      if (driven || actuator.rigid) addActuator(actuator);
    }
  }

  void addMassAcross() {
    const float mass = massAcross(group_, joint_, joint_.tension, seconds_);
    if (mass <= 0 || joint_.yields) return;
    const float span = length(joint_.pose.gap);
    const Flight a = flightOf(group_, joint_.a);
    const Flight b = flightOf(group_, joint_.b);
    const Vec3 relative =
        b.velocityAt(b.center() + joint_.pose.armB) - a.velocityAt(a.center() + joint_.pose.armA);
    const Vec3 along = joint_.pose.gap / span;
    const Vec3 kept = keptOf(cross(along, cross(relative, along)) / span, seconds_) * span;
    for (const Vec3 across : {acrossOf(along), cross(along, acrossOf(along))}) {
      const jacobian::Row row{across, cross(joint_.pose.armA, across),
                              cross(joint_.pose.armB, across)};
      add(row, dot(kept, across), {-kInfinity, kInfinity}, mass);
    }
  }

 private:
  void add(const jacobian::Row& row, double target, Limits bounds, double stiffness = kInfinity,
           bool slack = false) {
    ExactSolver::Row made = group_.toRow(joint_.a, joint_.b, row, target);
    made.stiffness = std::min(made.stiffness, stiffness);
    made.least = bounds.min;
    made.most = bounds.max;
    made.likelySlack = slack;
    if (joint_.housingTerm != Vec3{} && !joint_.yields)
      group_.addSpinOf(joint_.housing, joint_.housingTerm, made);
    solver_.addRow(made);
    joints_.solved_.push_back(row);
  }

  // `sense` is 1 for a limit below the row's value, and -1 for one above.
  void addLimit(const jacobian::Row& row, float room, float sense, double stiffness = kInfinity) {
    if (!std::isfinite(room)) return;
    add({.linear = row.linear * sense,
         .angularA = row.angularA * sense,
         .angularB = row.angularB * sense,
         .skew = row.skew * sense},
        -std::max(room, 0.0F) / seconds_, {0, kInfinity}, stiffness, room > 1e-3F);
  }

  void addSpring(const jacobian::Row& row, Softness gains, float stretch, float speed,
                 Limits bounds) {
    const SoftRow spring = springRow(row, gains.stiffness, gains.damping, stretch, speed, seconds_);
    if (spring.stiffness > 0) add(row, spring.target, bounds, spring.stiffness);
  }

  void addActuator(const Actuator& actuator) {
    if (actuator.count == 0 || actuator.maxEffort == 0 || !(actuator.rows[0].stiffness > 0)) return;
    const float cap = actuator.maxEffort * seconds_;
    std::array most{cap, cap, cap};
    if (actuator.count > 1 && cap < kInfinity) {
      const Vec3 caps = joint_.caps.value_or(Vec3{kInfinity, kInfinity, kInfinity});
      most = {caps.x, caps.y, caps.z};
      joint_.sharingRow = solver_.rowCount();
      joint_.sharedCap = cap;
    }
    for (std::size_t index = 0; index < actuator.count; ++index) {
      const SoftRow& soft = actuator.rows[index];
      add(soft.row, soft.target, {-most[index], most[index]}, soft.stiffness);
    }
  }

  void addAxis(const jacobian::Row& row, const JointAxis& axis, bool driven) {
    if (axis.drive && driven) {
      const Drive& drive = *axis.drive;
      const float scale = drive.mode == DriveMode::Acceleration ? massAlong(row) : 1;
      const float most = drive.maxEffort * seconds_;
      addSpring(row, {drive.stiffness * scale, drive.damping * scale},
                drive.targetPosition - row.value, drive.targetVelocity, {-most, most});
    }
    if (!axis.limits || (axis.softness && !driven)) return;
    const auto [least, most] = *axis.limits;
    if (axis.softness && least == most)
      return addSpring(row, *axis.softness, least - row.value, 0, {-kInfinity, kInfinity});
    for (const auto& [room, sense] :
         {std::pair(row.value - least, 1.0F), {most - row.value, -1.0F}}) {
      if (!axis.softness) {
        addLimit(row, room, sense);
      } else if (room > 0) {
        addLimit(row, room, sense,
                 (axis.softness->stiffness * seconds_ + axis.softness->damping) * seconds_);
      } else {
        addSpring({row.linear * sense, row.angularA * sense, row.angularB * sense}, *axis.softness,
                  -room, 0, {0, kInfinity});
      }
    }
  }

  // Returns the mass that the row has to move, while the joint's locks hold and nothing else does.
  float massAlong(const jacobian::Row& row) {
    ExactSolver& probe = joints_.probe_;
    probe.reset(group_.world().dimension);
    std::size_t count = 0;
    const auto addEnd = [&](std::size_t end) {
      if (!group_.isMember(end)) return ExactSolver::kNone;
      ExactSolver::Body body = group_.toBody(end);
      body.linear = body.angular = {};
      probe.addBody(body);
      return count++;
    };
    const std::size_t a = addEnd(joint_.a);
    const std::size_t b = addEnd(joint_.b);
    for (const jacobian::Row& lock : joint_.rows) {
      if (lock.kind == RowKind::Lock)
        probe.addRow({a, b, lock.linear, lock.angularA, lock.angularB, 0, group_.firmnessOf(lock)});
    }
    probe.addRow({a, b, row.linear, row.angularA, row.angularB, 1, group_.firmnessOf(row)});
    probe.solve();
    return probe.impulseOf(probe.rowCount() - 1);
  }

  GroupJoints& joints_;
  Group& group_;
  ExactSolver& solver_;
  Joint& joint_;
  float seconds_;
};

void GroupJoints::steady(Group& group, std::span<ExactSolver::Body> bodies, float seconds) {
  if (joints_.empty()) return;
  scales_.assign(bodies.size(), 0);
  for (const Joint& joint : joints_) {
    for (const auto& [end, arm] :
         {std::pair(joint.a, joint.pose.armA), {joint.b, joint.pose.armB}}) {
      if (group.isMember(end))
        scales_[end] += inertiaNeeded(group, end, arm, joint.tension, seconds);
    }
  }
  for (std::size_t member = 0; member < bodies.size(); ++member) {
    ExactSolver::Body& body = bodies[member];
    const float scale = scales_[member];
    if (scale <= 1) continue;
    body.moments *= scale;
    body.angular = lerp(keptOf(body.angular, seconds), body.angular, 1 / scale);
  }
}

void GroupJoints::addVelocityRows(Group& group, ExactSolver& solver, float seconds, bool driven) {
  solved_.clear();
  for (Joint& joint : joints_) {
    RowMaker maker(*this, group, solver, joint, seconds);
    joint.firstRow = solver.rowCount();
    joint.sharedCap = kInfinity;
    if (joint.yields || !joint.load.breaking) maker.addAll(driven);
    joint.endRow = solver.rowCount();
    maker.addMassAcross();
  }
}

bool GroupJoints::read(Group& group, const ExactSolver& solver, float seconds) {
  bool outgrown = false;
  for (Joint& joint : joints_) {
    joint.impulse = impulseOf(joint, solver);
    const Vec3 force = joint.impulse.force;
    if (lengthSquared(force) <= 4 * lengthSquared(joint.tension)) continue;
    joint.tension = force;
    outgrown = outgrown || massAcross(group, joint, force, seconds) > 0;
    for (const auto& [end, arm] :
         {std::pair(joint.a, joint.pose.armA), {joint.b, joint.pose.armB}}) {
      outgrown = outgrown || inertiaNeeded(group, end, arm, force, seconds) > 1;
    }
  }
  return outgrown;
}

// A joint keeps a little play, or a bridge that was built straight could never sag to carry a load.
void GroupJoints::addPositionRows(Group& group, ExactSolver& solver) {
  constexpr float kPlay = 0.05F;  // of the unseen gap
  for (Joint& joint : joints_) {
    joint.firstRow = joint.endRow = solver.rowCount();
    if (joint.load.breaking) continue;
    solved_.resize(joint.firstRow);
    for (const jacobian::Row& row : joint.rows) {
      const float error = errorOf(row, joint.record->spec->solver);
      if (row.kind == RowKind::Motor || (row.kind == RowKind::Axis && error == 0)) continue;
      const bool isLimit = row.kind == RowKind::Limit;
      if (isLimit && !std::isfinite(row.value)) continue;
      const float play = row.isLinear() ? kPlay * unseenGap(joint.reach) : 0;
      const float target = isLimit ? -row.value : std::clamp(error, -play, play) - error;
      ExactSolver::Row made = group.toRow(joint.a, joint.b, row, target, false);
      if (joint.housingTerm != Vec3{})
        group.addSpinOf(joint.housing, joint.housingTerm, made, false);
      if (isLimit) made.least = 0;
      made.likelySlack = isLimit && row.value > 1e-3F;
      solver.addRow(made);
      solved_.push_back(row);
    }
    joint.endRow = solver.rowCount();
    const JointSpec& spec = *joint.record->spec;
    if (!isStrand(spec) || spec.solver.type == JointType::Spring || joint.tension == Vec3{})
      continue;
    const Vec3 along = normalized(joint.pose.gap);
    for (const Vec3 across : {acrossOf(along), cross(along, acrossOf(along))}) {
      ExactSolver::Row made = group.toRow(joint.a, joint.b, rowAlong(joint.pose, across), 0, false);
      made.stiffness = group.mass();
      solver.addRow(made);
    }
  }
}

}  // namespace keel::detail
