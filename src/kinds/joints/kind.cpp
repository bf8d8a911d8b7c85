// What joints do when they are saved, loaded, restored or shifted, and when a body changes.
#include "kinds/joints/kind.hpp"

#include "core/loading.hpp"
#include "core/table_changes.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/spec.hpp"
#include "schema/tables/edits.hpp"

namespace keel::detail {
namespace {

bool isPlacedInWorld(const JointRecord& joint) {
  return !joint.spec->desc.bodyB || joint.spec->solver.type == JointType::Pulley;
}

// Returns the joint's spec after a shift of the origin, checked as if the game had written it, or
// null after refusing.
std::shared_ptr<const JointSpec> shiftedSpec(const World& world, const JointRecord& joint,
                                             Vec3 point, Checker& check) {
  JointDesc desc = joint.spec->desc;
  if (!desc.bodyB) desc.frames->onB.position -= point;
  shiftWorldPoints(desc.kind, point);
  return makeJointSpec(world, world.state, desc, check);
}

}  // namespace

SavedBreaks Joints::saveExtraState(const State& state) {
  return {{state.brokenJoints.words.begin(), state.brokenJoints.words.end()}};
}

void Joints::hashExtraState(const State& state, StateSums& sums) {
  sums.brokenJoints = sumOver(state.brokenJoints.words,
                              [](SerialSet::Word word) { return mixed(word.index, word.bits); });
}

bool Joints::load(Loading& loading, const Saved& saved, Record& joint) {
  if (!loading.require(saved.spec->desc.frames.has_value(), "frames", "is omitted")) return false;
  joint = saved;
  joint.spec = makeJointSpec(loading.world, loading.state, saved.spec->desc, loading.check);
  return joint.spec != nullptr;
}

bool Joints::link(Loading& loading) {
  Vector<std::pair<BodyId, JointId>> links;
  loading.state.joints.forEach([&links](const Record& joint) {
    forEachBodyOf(*joint.spec, [&](BodyId body) { links.emplace_back(body, joint.id); });
  });
  loading.linkToBodies(std::move(links), &BodyRecord::joints);
  return true;
}

bool Joints::loadExtraState(Loading& loading, const ExtraState& breaks) {
  loading.state.brokenJoints.words = SharedArray<SerialSet::Word>(breaks.brokenJoints);
  return loading.require(std::ranges::is_sorted(breaks.brokenJoints, {}, &SerialSet::Word::index),
                         "brokenJoints", "is out of order");
}

void Joints::listChanges(const State& from, const State& to, Changes& changes) {
  findOnlyIn(to.joints, from.joints, changes.revivedJoints);
  findOnlyIn(from.joints, to.joints, changes.discardedJoints);
  changes.addSources(changes.revivedJoints, changes.discardedJoints);
}

void Joints::planRestore(const State& from, const State& to, RestorePlan& plan) {
  const auto isSame = [](const Record& a, const Record& b) {
    return a.nearLimit == b.nearLimit && sameBits(a.spec, b.spec);
  };
  plan.joints.clear();
  forEachChanged(from.joints, to.joints, isSame,
                 [&plan](const Record& joint) { plan.joints.push_back(joint.id); });
}

void Joints::withdraw(World& world, const State& to, RestorePlan& plan) {
  plan.addAttached(world.state, to, &BodyRecord::joints, plan.joints);
  sortUnique(world.lostJoints);
  for (const JointId id : plan.joints) {
    if (world.state.joints.find(id) != nullptr && !std::ranges::binary_search(world.lostJoints, id))
      withdrawJoint(world, id);
  }
  world.lostJoints.clear();
}

void Joints::submit(World& world, Checker& check, const RestorePlan& plan) {
  if (world.failure) {  // the solver refused the bodies
    world.lostJoints = plan.joints;
    return;
  }
  for (const JointId id : plan.joints) {
    if (world.state.joints.find(id) != nullptr) submitJoint(world, id, check);
  }
}

void Joints::dispose(World& world) {
  const std::vector<JointId> ids = world.state.joints.ids();
  std::for_each(ids.rbegin(), ids.rend(), [&world](JointId id) { withdrawJoint(world, id); });
}

void Joints::bodyChanged(World& world, Checker& check, BodyId body, BodyChange change) {
  if (world.state.joints.size() == 0) return;
  const SharedArray<JointId> joints = world.state.bodies[body].joints;  // erasing replaces the list
  for (const JointId id : joints) {
    if (change == BodyChange::Teleporting) settleHingeTurns(world.state, id);
    if (change == BodyChange::Removing) eraseJoint(world, id, check);
    if (change == BodyChange::Detaching) withdrawJoint(world, id);
    if (change == BodyChange::Detaching) storeLoad(world.state, id, std::nullopt);
    if (change == BodyChange::Attaching) submitJoint(world, id, check);
  }
}

bool Joints::checkShift(const World& world, Vec3 point, Checker& check) {
  world.state.joints.forEach([&](const Record& joint) {
    if (!isPlacedInWorld(joint) || !check.ok()) return;
    check.about(joint.spec->desc.name);
    shiftedSpec(world, joint, point, check);
  });
  return check.ok();
}

void Joints::beforeShift(World& world) {
  world.state.joints.forEach([&world](const Record& joint) {
    if (isPlacedInWorld(joint)) withdrawJoint(world, joint.id);
  });
}

void Joints::shift(World& world, Checker& check, Vec3 point) {
  world.state.joints.forEach([&](const Record& joint) {
    if (!isPlacedInWorld(joint)) return;
    Checker checkedAlready(check.call(), world.dimension);
    world.state.joints.edit(joint.id).spec = shiftedSpec(world, joint, point, checkedAlready);
    submitJoint(world, joint.id, check);
  });
}

}  // namespace keel::detail
