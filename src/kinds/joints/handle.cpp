// The public calls on joints.
#include <algorithm>
#include <string>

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

// Updates the joint with what `edit` makes of its description, if it is one of `kinds`.
template <class Edit>
Result<> editAs(const Joint& handle, const char* call, std::initializer_list<JointType> kinds,
                const Edit& edit) {
  World& world = worldOf(handle);
  const JointRecord* record = world.state.joints.find(handle.id());
  JointDesc desc = record != nullptr ? record->spec->desc : JointDesc{};
  if (record != nullptr && std::ranges::count(kinds, desc.kind.type()) == 0) {
    std::string names;
    for (const JointType& kind : kinds) {
      const char* separator = names.empty() ? "" : &kind + 1 == kinds.end() ? " or " : ", ";
      names += fmt::format("{}a {}", separator, toString(kind));
    }
    Checker check(call);
    check.about(desc.name);
    check.refuse(ErrorCode::InvalidState, "kind", "is {}; it must be {}",
                 toString(desc.kind.type()), names);
    return conclude(world, check);
  }
  if (record != nullptr) edit(desc);
  return perform<Joints>(handle, call, UpdateJoint{handle.id(), &desc});
}

template <class Kind, class Value>
auto settingOf(Value Kind::*field, const Value& value) {
  return [field, &value](JointDesc& desc) {
    Kind kind = *desc.kind.as<Kind>();
    kind.*field = value;
    desc.kind = kind;
  };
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
  return editAs(*this, "setLimits",
                {JointType::Hinge, JointType::Slider, JointType::Wheel, JointType::Distance},
                [&limits](JointDesc& desc) {
                  desc.kind = withFreeAxis(desc.kind, {limits, freeAxisOf(desc.kind).motor});
                });
}

Result<> Joint::setMotor(std::optional<Motor> motor) const {
  return editAs(*this, "setMotor", {JointType::Hinge, JointType::Slider, JointType::Wheel},
                [&motor](JointDesc& desc) {
                  desc.kind = withFreeAxis(desc.kind, {freeAxisOf(desc.kind).limits, motor});
                });
}

Result<> Joint::setSphericalMotor(std::optional<SphericalMotor> motor) const {
  return editAs(*this, "setSphericalMotor", {JointType::Spherical},
                settingOf(&SphericalJoint::motor, motor));
}

Result<> Joint::setSteering(float angle) const {
  return editAs(*this, "setSteering", {JointType::Wheel}, settingOf(&WheelJoint::steering, angle));
}

Result<> Joint::setTarget(Vec3 point, std::optional<Quat> rotation) const {
  const State& state = worldOf(*this).state;
  return editAs(*this, "setTarget", {JointType::Target}, [&](JointDesc& desc) {
    const Pose toCarrier = inverse(gameFrameOf(state, desc.bodyB));
    desc.frames->onB.position = desc.bodyB ? toCarrier * point : point;
    if (rotation)
      desc.frames->onB.rotation = toCarrier.rotation * *rotation * desc.frames->onA.rotation;
  });
}

Subscription Joint::subscribe(detail::Callback callback) const {
  if (recordOf(*this, "on") == nullptr) return {};
  return worldOf(*this).dispatcher.subscribe(sourceOf(id()), std::move(callback));
}

}  // namespace keel
