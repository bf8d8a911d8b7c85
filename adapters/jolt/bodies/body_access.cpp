// The writes of `Bodies` that leave a body's shape as it is.
#include "jolt/bodies/bodies.hpp"

namespace keel::jolt {

void Bodies::setPose(BodyId id, const Pose& pose) {
  // A body that was driven to a target has mostly landed on it exactly.
  const JPH::Body& body = this->body(id);
  if (body.IsKinematic() && body.GetRotation() == toJolt(pose.rotation) &&
      body.GetPosition() == toJolt(pose.position)) {
    return;
  }
  space_.forgetPose(toJolt(id));
  space_.bodyInterface().SetPositionAndRotation(
      toJolt(id), toJolt(pose.position), toJolt(pose.rotation), JPH::EActivation::DontActivate);
}

void Bodies::setVelocity(BodyId id, Vec3 linear, Vec3 angular) {
  JPH::Body& body = this->body(id);
  if (record(body).pinned) return;
  const bool moves = linear != Vec3{} || angular != Vec3{};
  if (body.IsKinematic() && !(moves && body.IsActive())) setActive(body, moves);
  body.SetLinearVelocityClamped(toJolt(linear));
  body.SetAngularVelocityClamped(toJolt(angular));
}

void Bodies::applyForce(BodyId id, Vec3 force, Vec3 torque) {
  JPH::Body& body = this->body(id);
  body.AddForce(toJolt(force));
  body.AddTorque(toJolt(torque));
}

void Bodies::setSleeping(BodyId id, bool sleeping) {
  JPH::Body& body = this->body(id);
  setActive(body, !sleeping);

  // Jolt 5.5 would keep a sleeper's force until it wakes.
  if (sleeping) body.ResetMotion();
}

void Bodies::setActive(const JPH::Body& body, bool active) {
  if (!body.IsInBroadPhase()) space_.addPendingBodies();
  if (active) {
    space_.bodyInterface().ActivateBody(body.GetID());
  } else {
    space_.bodyInterface().DeactivateBody(body.GetID());
  }
}

SolverBodyState Bodies::readBody(BodyId id) const {
  space_.broadPhase();  // a new body is not awake until it is in the broad phase
  const JPH::Body& body = this->body(id);
  SolverBodyState state{.motion = motionOf(body)};
  if (!body.IsDynamic()) return state;

  // Jolt keeps no mass for a body that cannot move from its place.
  const float inverseMass = body.GetMotionProperties()->GetInverseMass();
  state.mass = inverseMass > 0 ? 1 / inverseMass : record(body).mass;
  state.centerOfMass = toKeel(body.GetCenterOfMassPosition());
  state.ccd = static_cast<CcdMode>(record(body).ccd);
  return state;
}

// Each step converts these rates for its own length, for the bodies on which Jolt has any damping.
void Bodies::setDamping(BodyId id, float linear, float angular) {
  JPH::Body& body = this->body(id);
  record(body).linearDamping = linear;
  record(body).angularDamping = angular;
  body.GetMotionProperties()->SetLinearDamping(linear);
  body.GetMotionProperties()->SetAngularDamping(angular);
}

void Bodies::setGravityScale(BodyId id, float scale) {
  body(id).GetMotionProperties()->SetGravityFactor(scale);
}

void Bodies::setCcd(BodyId id, CcdMode mode, std::optional<float> /*predictionDistance*/) {
  record(body(id)).ccd = static_cast<std::uint8_t>(mode);
}

}  // namespace keel::jolt
