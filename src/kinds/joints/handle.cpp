// The public calls on joints.

#include "core/perform.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/kind.hpp"
#include "kinds/joints/position.hpp"

namespace keel {

using detail::FreeAxis;
using detail::JointRecord;
using detail::Joints;
using detail::UpdateJoint;
using detail::worldOf;

namespace {

const JointRecord* recordOf(const JointView& handle, const char* call) {
  const detail::World& world = worldOf(handle);
  return detail::lookUp(world, world.state.joints, handle.id(), call, "joint");
}

template <class Value>
Result<> set(const Joint& handle, const char* call, Value FreeAxis::*field, const Value& value) {
  detail::World& world = worldOf(handle);
  const JointRecord* record = world.state.joints.find(handle.id());
  JointDesc desc = record != nullptr ? record->spec->desc : JointDesc{};
  if (record != nullptr && !detail::hasFreeAxis(desc.kind.type())) {
    detail::Checker check(call);
    check.about(desc.name);
    check.refuse(ErrorCode::InvalidState, "kind", "is {}; it must be a HingeJoint or a SliderJoint",
                 toString(desc.kind.type()));
    return detail::conclude(world, check);
  }
  FreeAxis axis = detail::freeAxisOf(desc.kind);
  axis.*field = value;
  desc.kind = detail::withFreeAxis(desc.kind, axis);
  return perform<Joints>(handle, call, UpdateJoint{handle.id(), &desc});
}

}  // namespace

Result<Joint> PhysicsWorld::addJoint(const JointDesc& desc) {
  return performAdd<Joints, Joint>(*this, "addJoint", detail::AddJoint{&desc});
}

bool PhysicsWorld::removeJoint(JointId joint) {
  return performRemoval<Joints>(*this, "removeJoint", detail::RemoveJoint{joint});
}

Joint PhysicsWorld::joint(JointId id) { return detail::HandleAccess::make<Joint>(*this, id); }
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
  const detail::World& world = worldOf(*this);
  const JointRecord* record = recordOf(*this, "reaction");
  if (record == nullptr) return {};
  detail::Checker check("reaction");
  if (detail::checkCanAsk(world, world.capabilities.features.contains(Feature::JointReactions),
                          check)) {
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
  return worldOf(*this).dispatcher.subscribe(detail::sourceOf(id()), std::move(callback));
}

}  // namespace keel
