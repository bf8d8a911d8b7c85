// The public calls that add, remove and change bodies. Each is a short form of an operation.
#include "core/perform.hpp"
#include "kinds/bodies/kind.hpp"
#include "kinds/bodies/motion.hpp"

namespace keel {

using namespace detail;

namespace {

template <class Value>
Result<> configure(const RigidBody& handle, const char* call, Value BodyDesc::*field, Value value,
                   Wake wake = Wake::Yes) {
  const BodyRecord* body = worldOf(handle).state.bodies.find(handle.id());
  BodySettings settings = body != nullptr ? *body->settings : BodySettings{};
  settings.*field = value;
  return perform<Bodies>(handle, call, ConfigureBody{handle.id(), settings, wake});
}

Result<> push(const RigidBody& handle, const char* call, Push kind, Vec3 amount,
              std::optional<Vec3> point = {}) {
  return perform<Bodies>(handle, call, PushBody{handle.id(), kind, amount, point});
}

}  // namespace

Result<RigidBody> PhysicsWorld::addBody(const BodyDesc& desc) {
  return performAdd<Bodies, RigidBody>(*this, "addBody", AddBody{&desc});
}

Result<std::vector<BodyId>> PhysicsWorld::addBodies(std::span<const BodyDesc> descs) {
  return perform<Bodies>(*this, "addBodies", AddBodies{descs});
}

bool PhysicsWorld::removeBody(BodyRef body) {
  const BodyId id = body;
  return acceptForRemoval(*this, body, "removeBody", "body") &&
         performRemoval<Bodies>(*this, "removeBody", RemoveBodies{{&id, 1}}) > 0;
}

std::size_t PhysicsWorld::removeBodies(std::span<const BodyId> bodies) {
  return performRemoval<Bodies>(*this, "removeBodies", RemoveBodies{bodies});
}

RigidBody PhysicsWorld::body(BodyRef id) { return handleIn<RigidBody>(*this, id); }
std::size_t PhysicsWorld::bodyCount() const { return worldOf(*this).state.bodies.size(); }
std::vector<BodyId> PhysicsWorld::bodies() const { return worldOf(*this).state.bodies.ids(); }

void PhysicsWorld::bodiesAfter(BodyId last, std::vector<BodyId>& out) const {
  worldOf(*this).state.bodies.idsAfter(last, out);
}

void PhysicsWorld::walkDynamicBodies(bool asleep, void* visitor, BodyVisitor call) {
  if (!disposed()) detail::walkDynamicBodies(*world_, asleep, visitor, call);
}

Result<> RigidBody::update(const BodyDesc& desc) const {
  return perform<Bodies>(*this, "RigidBody::update", UpdateBody{id(), &desc});
}

Result<> RigidBody::updateWithColliders(const BodyDesc& desc) const {
  return perform<Bodies>(*this, "RigidBody::updateWithColliders", UpdateWholeBody{id(), &desc});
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
  return perform<Bodies>(*this, "setKinematicTarget", SetKinematicTarget{id(), target});
}

Result<> RigidBody::wake() const {
  return perform<Bodies>(*this, "wake", CommandSleep{id(), false});
}

Result<> RigidBody::sleep() const {
  return perform<Bodies>(*this, "sleep", CommandSleep{id(), true});
}

Result<> RigidBody::setMass(std::optional<float> mass, Wake wake) const {
  return configure(*this, "setMass", &BodyDesc::mass, mass, wake);
}

Result<> RigidBody::setLinearDamping(float damping) const {
  return configure(*this, "setLinearDamping", &BodyDesc::linearDamping, damping);
}

Result<> RigidBody::setAngularDamping(float damping) const {
  return configure(*this, "setAngularDamping", &BodyDesc::angularDamping, damping);
}

Result<> RigidBody::setGravityScale(float scale, Wake wake) const {
  return configure(*this, "setGravityScale", &BodyDesc::gravityScale, scale, wake);
}

Result<> RigidBody::setCcd(CcdMode mode) const {
  return configure(*this, "setCcd", &BodyDesc::ccd, mode);
}

Result<> RigidBody::setEnabled(bool enabled) const {
  return configure(*this, "setEnabled", &BodyDesc::enabled, enabled);
}

Result<> RigidBody::teleport(Vec3 position, std::optional<Quat> rotation, Wake wake) const {
  return perform<Bodies>(*this, "teleport", Teleport{id(), position, rotation, wake});
}

Result<> RigidBody::setLinearVelocity(Vec3 velocity, Wake wake) const {
  return perform<Bodies>(*this, "setLinearVelocity",
                         SetVelocity{id(), velocity, std::nullopt, wake});
}

Result<> RigidBody::setAngularVelocity(Vec3 velocity, Wake wake) const {
  return perform<Bodies>(*this, "setAngularVelocity",
                         SetVelocity{id(), std::nullopt, velocity, wake});
}

Result<> RigidBody::setControlMode(BodyType type, const ControlModeOptions& options) const {
  return perform<Bodies>(*this, "setControlMode", SetControlMode{id(), type, options});
}

Result<> RigidBody::ignore(BodyRef other, bool ignored) const {
  return perform<Bodies>(*this, "ignore", IgnoreBody{id(), idIn(worldOf(*this), other), ignored});
}

Subscription RigidBody::subscribe(detail::Callback callback) const {
  World& world = worldOf(*this);
  if (lookUp(world, world.state.bodies, id(), "on", "body") == nullptr) return {};
  return world.dispatcher.subscribe(sourceOf(id()), std::move(callback));
}

}  // namespace keel
