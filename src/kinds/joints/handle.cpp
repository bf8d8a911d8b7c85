// The public calls on joints.

#include "core/perform.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/kind.hpp"
#include "kinds/joints/position.hpp"

namespace keel {

using namespace detail;

namespace {

const JointRecord* recordOf(const JointView& handle, const char* call) {
  const World& world = worldOf(handle);
  return lookUp(world, world.state.joints, handle.id(), call, "joint");
}

template <class Value>
Result<> set(const Joint& handle, const char* call, Value FreeAxis::*field, const Value& value) {
  World& world = worldOf(handle);
  const JointRecord* record = world.state.joints.find(handle.id());
  JointDesc desc = record != nullptr ? record->spec->desc : JointDesc{};
  if (record != nullptr && !hasFreeAxis(desc.kind.type())) {
    Checker check(call);
    check.about(desc.name);
    check.refuse(ErrorCode::InvalidState, "kind", "is {}; it must be a HingeJoint or a SliderJoint",
                 toString(desc.kind.type()));
    return conclude(world, check);
  }
  FreeAxis axis = freeAxisOf(desc.kind);
  axis.*field = value;
  desc.kind = withFreeAxis(desc.kind, axis);
  return perform<Joints>(handle, call, UpdateJoint{handle.id(), &desc});
}

}  // namespace

Result<Joint> PhysicsWorld::addJoint(const JointDesc& desc) {
  return performAdd<Joints, Joint>(*this, "addJoint", AddJoint{&desc});
}

bool PhysicsWorld::removeJoint(JointRef joint) {
  return acceptForRemoval(*this, joint, "removeJoint", "joint") &&
         performRemoval<Joints>(*this, "removeJoint", RemoveJoint{joint});
}

Joint PhysicsWorld::joint(JointRef id) { return handleIn<Joint>(*this, id); }
std::size_t PhysicsWorld::jointCount() const { return worldOf(*this).state.joints.size(); }
std::vector<JointId> PhysicsWorld::joints() const { return worldOf(*this).state.joints.ids(); }

bool JointView::valid() const { return worldOf(*this).state.joints.find(id()) != nullptr; }

bool JointView::broken() const {
  return worldOf(*this).state.brokenJoints.contains(serialOf(id()));
}

JointDesc JointView::desc() const {
  const JointRecord* record = recordOf(*this, "desc");
  return record != nullptr ? record->spec->desc : JointDesc{};
}

Result<> Joint::update(const JointDesc& desc) const {
  return perform<Joints>(*this, "Joint::update", UpdateJoint{id(), &desc});
}

float JointView::position() const {
  const JointRecord* record = recordOf(*this, "position");
  return record != nullptr ? positionOf(worldOf(*this).state, *record) / record->spec->toSolver : 0;
}

JointReaction JointView::reaction() const {
  const World& world = worldOf(*this);
  const JointRecord* record = recordOf(*this, "reaction");
  if (record == nullptr) return {};
  Checker check("reaction");
  if (checkCanAsk(world, world.capabilities.features.contains(Feature::JointReactions), check)) {
    return reactionOf(world, *record);
  }
  world.diagnostics.report(check.error());
  return {};
}

Result<> Joint::setLimits(std::optional<Limits> limits) const {
  return set(*this, "setLimits", &FreeAxis::limits, limits);
}

Result<> Joint::setMotor(std::optional<Motor> motor) const {
  return set(*this, "setMotor", &FreeAxis::motor, motor);
}

Subscription Joint::subscribe(detail::Callback callback) const {
  if (recordOf(*this, "on") == nullptr) return {};
  return worldOf(*this).dispatcher.subscribe(sourceOf(id()), std::move(callback));
}

}  // namespace keel
