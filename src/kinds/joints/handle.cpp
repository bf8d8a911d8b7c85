// The Joint handle.
#include "keel/joint.hpp"

#include "core/access.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/position.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::FreeAxis;
using detail::JointRecord;
using detail::worldOf;

namespace {

const JointRecord* recordOf(const Joint& handle, const char* call) {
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
  return detail::perform<detail::updateJoint>(handle, call, handle.id(), desc);
}

}  // namespace

bool Joint::valid() const { return worldOf(*this).state.joints.find(id()) != nullptr; }

bool Joint::broken() const { return worldOf(*this).state.brokenJoints.contains(serialOf(id())); }

JointDesc Joint::desc() const {
  const JointRecord* record = recordOf(*this, "desc");
  return record != nullptr ? record->spec->desc : JointDesc{};
}

Result<> Joint::update(const JointDesc& desc) const {
  return detail::perform<detail::updateJoint>(*this, "Joint::update", id(), desc);
}

float Joint::position() const {
  const JointRecord* record = recordOf(*this, "position");
  return record != nullptr ? positionOf(worldOf(*this).state, *record) / record->spec->toSolver : 0;
}

JointReaction Joint::reaction() const {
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
