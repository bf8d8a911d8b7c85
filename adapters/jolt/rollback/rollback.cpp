// Saving and restoring. Neither visits a static body or a sleeper that has been left alone.
#include "jolt/rollback/rollback.hpp"

#include <array>
#include <bit>

namespace keel::jolt {
namespace {

auto bitsOf(const BodyPose& pose) {
  return std::bit_cast<std::array<std::uint32_t, sizeof(BodyPose) / 4>>(pose);
}

}  // namespace

void Rollback::saveState(std::vector<std::byte>& bytes) {
  space_.addPendingBodies();  // a new body is not awake until it is in the broad phase

  ByteWriter writer(bytes);
  writer.put(kStateFormat);
  writer.put(lastStepOf(space_.system()));

  writer.put(space_.movable().size());
  space_.movable().forEach([&](std::uint32_t slot) {
    const BodyPose pose = space_.pose(slot);
    writer.put(pose);
    if (pose.awake != 0) writer.put(dynamicsOf(space_.body(slot)));
  });

  writer.put(space_.edited().size());
  space_.edited().forEach([&](std::uint32_t slot) { writer.put(space_.body(slot).GetID()); });

  writer.put(joints_.count());
  joints_.forEach([&writer](const JointRecord& record) {
    writer.put(JointState{record.joint.id, warmStartOf(record.constraint), record.reaction,
                          record.joint.motor.value_or(SolverMotor{}).velocity});
  });

  WriterRecorder recorder(writer);
  space_.contacts().save(recorder);
}

void Rollback::restoreState(std::span<const std::byte> bytes) {
  space_.addPendingBodies();

  ByteReader reader(bytes);
  const auto format = reader.get<std::uint32_t>();
  setLastStep(space_.system(), reader.get<float>());
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const BodyState state = readBodyState(reader);
    const BodyPose& wanted = state.pose;
    if (wanted.awake == 0 && bitsOf(space_.pose(wanted.id.GetIndex())) == bitsOf(wanted)) continue;
    space_.forgetPose(wanted.id);
    restoreBody(space_.system(), state);
  }

  space_.forgetEdits();
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    space_.markEdited(space_.body(reader.get<JPH::BodyID>().GetIndex()));
  }

  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const auto state = reader.get<JointState>();
    JointRecord& record = joints_.record(state.id);
    setWarmStart(record.constraint, state.warmStart);
    if (format == 1 && isBounded(record.joint)) forgetImpulses(record.constraint);
    record.reaction = state.reaction;
    if (const auto motor = record.joint.motor) {
      joints_.setMotor(state.id, SolverMotor{state.motorVelocity, motor->maxEffort});
    }
  }

  space_.contacts().restore(reader.rest());
}

}  // namespace keel::jolt
