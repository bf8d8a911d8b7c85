// RigidBody: getters read the records, and setters are short forms of the operations.
#include <algorithm>
#include <cmath>

#include "core/access.hpp"
#include "keel/body.hpp"
#include "kinds/colliders/specs.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::ActiveBody;
using detail::BodyRecord;
using detail::BodySettings;
using detail::Motion;
using detail::perform;
using detail::Push;
using detail::World;
using detail::worldOf;

namespace {

// Calls `get(world, record, motion)`, or returns a neutral value for a stale handle.
template <class F>
auto read(const RigidBody& handle, const char* call, F&& get) {
  const World& world = worldOf(handle);
  const BodyRecord* body = detail::lookUp(world, world.state.bodies, handle.id(), call, "body");
  using Value = decltype(get(world, *body, body->rest));
  return body != nullptr ? get(world, *body, world.state.motionOf(*body)) : Value{};
}

// What is asked of every moved body is answered from here if it can be. These entries are packed,
// and in a large world each record is a cache miss.
const ActiveBody* activeEntry(const RigidBody& handle) {
  return worldOf(handle).state.active.find(handle.id());
}

template <class Value>
Result<> configure(const RigidBody& handle, const char* call, Value BodySettings::*field,
                   Value value, Wake wake = Wake::Yes) {
  const BodyRecord* body = worldOf(handle).state.bodies.find(handle.id());
  BodySettings settings = body != nullptr ? *body->settings : BodySettings{};
  settings.*field = value;
  return perform<detail::configureBody>(handle, call, handle.id(), settings, wake);
}

Result<> push(const RigidBody& handle, const char* call, Push kind, Vec3 amount,
              std::optional<Vec3> point = {}) {
  return perform<detail::push>(handle, call, handle.id(), kind, amount, point);
}

float massOf(const World& world, const BodyRecord& body) {
  return body.settings->mass.value_or(body.mass->mass / world.si.mass);
}

}  // namespace

std::string_view toString(CcdMode mode) {
  switch (mode) {
    case CcdMode::Disabled: return "Disabled";
    case CcdMode::Speculative: return "Speculative";
    case CcdMode::Swept: return "Swept";
  }
  return "?";
}

std::string_view toString(BodyType type) {
  switch (type) {
    case BodyType::Static: return "Static";
    case BodyType::Dynamic: return "Dynamic";
    case BodyType::KinematicPosition: return "KinematicPosition";
    case BodyType::KinematicVelocity: return "KinematicVelocity";
  }
  return "Unknown";
}

bool RigidBody::valid() const {
  return activeEntry(*this) != nullptr || worldOf(*this).state.bodies.find(id()) != nullptr;
}

BodyDesc RigidBody::desc() const {
  return read(*this, "desc", [](const World& world, const BodyRecord& body, const Motion& motion) {
    BodyDesc desc{.name = std::string(body.label()),
                  .position = motion.gamePosition,
                  .rotation = motion.pose.rotation,
                  .linearVelocity = motion.gameLinear,
                  .angularVelocity = motion.angular,
                  .sleeping = body.asleep,
                  .userData = body.userData};
    detail::copySettings(*body.settings, desc);
    for (const ColliderId id : body.colliders)
      desc.colliders.push_back(world.state.colliders[id].authored());
    return desc;
  });
}

Result<> RigidBody::update(const BodyDesc& desc) const {
  return perform<detail::updateBody>(*this, "RigidBody::update", id(), desc);
}

std::string_view RigidBody::name() const {
  return read(*this, "name", [](auto&, auto& body, auto&) { return body.label(); });
}

BodyType RigidBody::type() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->type;
  return read(*this, "type", [](auto&, auto& body, auto&) { return body.settings->type; });
}

std::uint64_t RigidBody::userData() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->userData;
  return read(*this, "userData", [](auto&, auto& body, auto&) { return body.userData; });
}

bool RigidBody::enabled() const {
  return read(*this, "enabled", [](auto&, auto& body, auto&) { return body.settings->enabled; });
}

Pose RigidBody::pose() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->motion.gamePose();
  return read(*this, "pose", [](auto&, auto&, auto& motion) { return motion.gamePose(); });
}

Vec3 RigidBody::position() const {
  return read(*this, "position", [](auto&, auto&, auto& motion) { return motion.gamePosition; });
}

Quat RigidBody::rotation() const {
  return read(*this, "rotation", [](auto&, auto&, auto& motion) { return motion.pose.rotation; });
}

Pose RigidBody::interpolatedPose(float alpha) const {
  return read(*this, "interpolatedPose", [alpha](const World& world, auto& body, auto& motion) {
    const ActiveBody* entry = world.state.active.find(body.id);
    if (entry == nullptr || entry->teleported || std::isnan(alpha)) return motion.gamePose();

    // A character's moves belong to the next step.
    const detail::TickMove* tickMove = world.state.tickMoves.find(body.id);
    const Pose stepped = tickMove != nullptr ? Pose{tickMove->gameStart} : motion.gamePose();
    const std::size_t position = world.state.active.positionOf(*entry);
    if (position >= world.moved.size()) return stepped;
    return interpolate(world.moved[position].previous, stepped, std::clamp(alpha, 0.0F, 1.0F));
  });
}

Vec3 RigidBody::linearVelocity() const {
  return read(*this, "linearVelocity",
              [](auto&, auto&, auto& motion) { return motion.gameLinear; });
}

Vec3 RigidBody::angularVelocity() const {
  return read(*this, "angularVelocity", [](auto&, auto&, auto& motion) { return motion.angular; });
}

Vec3 RigidBody::velocityAtPoint(Vec3 point) const {
  return read(*this, "velocityAtPoint", [point](const World& world, auto& body, auto& motion) {
    const Vec3 pivot = body.dynamic() ? gameCenterOf(body, motion, world.si) : motion.gamePosition;
    return motion.gameLinear + cross(motion.angular, point - pivot);
  });
}

float RigidBody::mass() const {
  return read(*this, "mass", [](auto& world, auto& body, auto&) { return massOf(world, body); });
}

float RigidBody::inverseMass() const {
  return read(*this, "inverseMass", [](auto& world, auto& body, auto&) {
    return body.dynamic() ? 1 / massOf(world, body) : 0;
  });
}

Mat3 RigidBody::inertia() const {
  return read(*this, "inertia", [](const World& world, const BodyRecord& body, auto&) {
    MassProperties mass = *body.mass;
    mass.moments /= world.si.torque;
    return body.settings->inertia.value_or(detail::inertiaTensor(mass));
  });
}

Vec3 RigidBody::centerOfMass() const {
  return read(*this, "centerOfMass", [](auto& world, auto& body, auto& motion) {
    return gameCenterOf(body, motion, world.si);
  });
}

bool RigidBody::sleeping() const {
  return read(*this, "sleeping", [](auto&, auto& body, auto&) { return body.asleep; });
}

std::span<const ColliderId> RigidBody::colliders() const {
  return read(*this, "colliders", [](auto&, auto& body, auto&) { return body.colliders.span(); });
}

std::span<const JointId> RigidBody::joints() const {
  return read(*this, "joints", [](auto&, auto& body, auto&) { return body.joints.span(); });
}

std::span<const BodyId> RigidBody::ignoredBodies() const {
  return read(*this, "ignoredBodies", [](auto&, auto& body, auto&) { return body.ignored.span(); });
}

Result<> RigidBody::applyForce(Vec3 force) const {
  return push(*this, "applyForce", Push::Force, force);
}

Result<> RigidBody::applyForceAtPoint(Vec3 force, Vec3 point) const {
  return push(*this, "applyForceAtPoint", Push::Force, force, point);
}

Result<> RigidBody::applyImpulse(Vec3 impulse) const {
  return push(*this, "applyImpulse", Push::Impulse, impulse);
}

Result<> RigidBody::applyImpulseAtPoint(Vec3 impulse, Vec3 point) const {
  return push(*this, "applyImpulseAtPoint", Push::Impulse, impulse, point);
}

Result<> RigidBody::applyTorque(Vec3 torque) const {
  return push(*this, "applyTorque", Push::Torque, torque);
}

Result<> RigidBody::applyAngularImpulse(Vec3 impulse) const {
  return push(*this, "applyAngularImpulse", Push::AngularImpulse, impulse);
}

Result<> RigidBody::setKinematicTarget(Pose target) const {
  return perform<detail::setKinematicTarget>(*this, "setKinematicTarget", id(), target);
}

Result<> RigidBody::wake() const {
  return perform<detail::commandSleep>(*this, "wake", id(), false);
}

Result<> RigidBody::sleep() const {
  return perform<detail::commandSleep>(*this, "sleep", id(), true);
}

Result<> RigidBody::setMass(std::optional<float> mass, Wake wake) const {
  return configure(*this, "setMass", &BodySettings::mass, mass, wake);
}

Result<> RigidBody::setLinearDamping(float damping) const {
  return configure(*this, "setLinearDamping", &BodySettings::linearDamping, damping);
}

Result<> RigidBody::setAngularDamping(float damping) const {
  return configure(*this, "setAngularDamping", &BodySettings::angularDamping, damping);
}

Result<> RigidBody::setGravityScale(float scale, Wake wake) const {
  return configure(*this, "setGravityScale", &BodySettings::gravityScale, scale, wake);
}

Result<> RigidBody::setCcd(CcdMode mode) const {
  return configure(*this, "setCcd", &BodySettings::ccd, mode);
}

Result<> RigidBody::setEnabled(bool enabled) const {
  return configure(*this, "setEnabled", &BodySettings::enabled, enabled);
}

Result<> RigidBody::teleport(Vec3 position, std::optional<Quat> rotation, Wake wake) const {
  return perform<detail::teleport>(*this, "teleport", id(), position, rotation, wake);
}

Result<> RigidBody::setLinearVelocity(Vec3 velocity, Wake wake) const {
  return perform<detail::setVelocity>(*this, "setLinearVelocity", id(), velocity, std::nullopt,
                                      wake);
}

Result<> RigidBody::setAngularVelocity(Vec3 velocity, Wake wake) const {
  return perform<detail::setVelocity>(*this, "setAngularVelocity", id(), std::nullopt, velocity,
                                      wake);
}

Result<> RigidBody::setControlMode(BodyType type, const ControlModeOptions& options) const {
  return perform<detail::setControlMode>(*this, "setControlMode", id(), type, options);
}

Result<> RigidBody::ignore(BodyId other, bool ignored) const {
  return perform<detail::ignoreBody>(*this, "ignore", id(), other, ignored);
}

Subscription RigidBody::subscribe(detail::Callback callback) const {
  World& world = worldOf(*this);
  if (detail::lookUp(world, world.state.bodies, id(), "on", "body") == nullptr) return {};
  return world.dispatcher.subscribe(detail::sourceOf(id()), std::move(callback));
}

}  // namespace keel
