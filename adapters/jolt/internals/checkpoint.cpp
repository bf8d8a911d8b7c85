#include "jolt/internals/checkpoint.hpp"

#include <array>

#include "jolt/common/convert.hpp"
#include "jolt/internals/recorders.hpp"
#include "jolt/internals/saved_contacts.hpp"

namespace keel::jolt {
namespace {

// The structs below mirror what Jolt 5.5 saves. A leading byte is put last in a word, to leave no
// padding.

struct JoltMotion {
  Vec3 linear, angular, force, torque;

  // Unused: Jolt's drift threshold for sleep is set out of reach.
  std::array<float, 12> driftSpheres;
  float secondsStill;
  bool canSleep;
};

struct JoltBody {
  std::array<std::byte, 3> unused;
  bool awake;
  Vec3 center;
  Quat rotation;
  JoltMotion motion;
};

struct JoltGlobals {
  std::array<std::byte, 3> unused;
  JPH::EStateRecorderState tag;
  float lastStep;
  Vec3 gravity;
};

template <class T>
SpanRecorder<std::byte> recorderFromLeadingByte(T& mirror) {
  return SpanRecorder<std::byte>(
      std::as_writable_bytes(std::span(&mirror, 1)).subspan(mirror.unused.size()));
}

}  // namespace

BodyPose bodyPoseOf(const JPH::Body& body) {
  return {body.GetID(), body.IsActive() ? 1U : 0U, toKeel(body.GetCenterOfMassPosition()),
          toKeel(body.GetRotation())};
}

BodyDynamics dynamicsOf(const JPH::Body& body) {
  JoltMotion motion{};
  SpanRecorder recorder(std::as_writable_bytes(std::span(&motion, 1)));
  body.GetMotionProperties()->SaveState(recorder);
  return {motion.linear, motion.angular, motion.force, motion.torque, motion.secondsStill};
}

void restoreBody(JPH::PhysicsSystem& system, const BodyState& state) {
  const auto& [pose, dynamics] = state;
  JPH::Body& body = *system.GetBodyLockInterfaceNoLock().TryGetBody(pose.id);

  // Restoring alone would leave a sleeper marked as a member of its last island.
  if (pose.awake == 0) system.GetBodyInterfaceNoLock().DeactivateBody(pose.id);

  JoltBody saved{.unused = {},
                 .awake = pose.awake != 0,
                 .center = pose.center,
                 .rotation = pose.rotation,
                 .motion = {dynamics.linear,
                            dynamics.angular,
                            dynamics.force,
                            dynamics.torque,
                            {},
                            dynamics.secondsStill,
                            body.GetAllowSleeping()}};
  auto recorder = recorderFromLeadingByte(saved);
  system.RestoreBodyState(body, recorder);
}

float lastStepOf(const JPH::PhysicsSystem& system) {
  JoltGlobals globals{};
  auto recorder = recorderFromLeadingByte(globals);
  system.SaveState(recorder, JPH::EStateRecorderState::Global);
  return globals.lastStep;
}

void setLastStep(JPH::PhysicsSystem& system, float dt) {
  JoltGlobals globals{{}, JPH::EStateRecorderState::Global, dt, toKeel(system.GetGravity())};
  auto recorder = recorderFromLeadingByte(globals);
  system.RestoreState(recorder);
}

void Checkpoint::makeRoom(std::size_t awake, ContactRoom room) {
  bodies_.reserve(awake);
  contacts_.reserve(savedSizeOf(room));
}

void Checkpoint::saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> awake) {
  saveContacts(system, contacts_);

  bodies_.clear();
  for (const JPH::BodyID id : awake) {
    const JPH::Body& body = *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
    bodies_.push_back({bodyPoseOf(body), dynamicsOf(body)});
  }
}

void Checkpoint::restore(JPH::PhysicsSystem& system) const {
  setLastStep(system, lastStep_);
  for (const BodyState& body : bodies_) restoreBody(system, body);
  restoreContacts(system, contacts_);
}

}  // namespace keel::jolt
