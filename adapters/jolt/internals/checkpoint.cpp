#include "jolt/internals/checkpoint.hpp"

#include <array>

#include "jolt/common/convert.hpp"
#include "jolt/internals/recorders.hpp"
#include "jolt/internals/saved_contacts.hpp"

namespace keel::jolt {
namespace {

// These mirror what Jolt 5.5 streams. A leading byte is put last in a word, to leave no padding.

struct JoltMotion {
  Vec3 linear, angular, force, torque;
  std::array<float, 12> driftSpheres;  // they decide nothing, since their threshold is out of reach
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
Tape<std::byte> tapeFromLeadingByte(T& mirror) {
  return Tape<std::byte>(
      std::as_writable_bytes(std::span(&mirror, 1)).subspan(mirror.unused.size()));
}

}  // namespace

Placement placementOf(const JPH::Body& body) {
  return {body.GetID(), body.IsActive() ? 1U : 0U, toKeel(body.GetCenterOfMassPosition()),
          toKeel(body.GetRotation())};
}

Movement movementOf(const JPH::Body& body) {
  JoltMotion motion{};
  Tape tape(std::as_writable_bytes(std::span(&motion, 1)));
  body.GetMotionProperties()->SaveState(tape);
  return {motion.linear, motion.angular, motion.force, motion.torque, motion.secondsStill};
}

void restoreBody(JPH::PhysicsSystem& system, const BodyState& state) {
  const auto& [placement, movement] = state;
  JPH::Body& body = *system.GetBodyLockInterfaceNoLock().TryGetBody(placement.id);

  // Restoring alone would leave a sleeper marked as a member of its last island.
  if (placement.awake == 0) system.GetBodyInterfaceNoLock().DeactivateBody(placement.id);

  JoltBody saved{.unused = {},
                 .awake = placement.awake != 0,
                 .center = placement.center,
                 .rotation = placement.rotation,
                 .motion = {movement.linear,
                            movement.angular,
                            movement.force,
                            movement.torque,
                            {},
                            movement.secondsStill,
                            body.GetAllowSleeping()}};
  auto tape = tapeFromLeadingByte(saved);
  system.RestoreBodyState(body, tape);
}

float lastStepOf(const JPH::PhysicsSystem& system) {
  JoltGlobals globals{};
  auto tape = tapeFromLeadingByte(globals);
  system.SaveState(tape, JPH::EStateRecorderState::Global);
  return globals.lastStep;
}

void setLastStep(JPH::PhysicsSystem& system, float dt) {
  JoltGlobals globals{{}, JPH::EStateRecorderState::Global, dt, toKeel(system.GetGravity())};
  auto tape = tapeFromLeadingByte(globals);
  system.RestoreState(tape);
}

void Checkpoint::saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> awake) {
  ByteWriter writer(contacts_);
  saveContacts(system, writer);

  bodies_.clear();
  for (const JPH::BodyID id : awake) {
    const JPH::Body& body = *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
    bodies_.push_back({placementOf(body), movementOf(body)});
  }
}

void Checkpoint::restore(JPH::PhysicsSystem& system) const {
  setLastStep(system, lastStep_);
  for (const BodyState& body : bodies_) restoreBody(system, body);
  restoreContacts(system, contacts_);
}

}  // namespace keel::jolt
