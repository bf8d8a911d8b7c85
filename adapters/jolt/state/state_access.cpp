// Saving and restoring. Neither visits a static body, unless it was edited since the last step.
#include "state_access.hpp"

#include "saved_contacts.hpp"

namespace keel::jolt {

void StateAccess::saveState(std::vector<std::byte>& bytes) {
  Space& space = simulation_->space;
  space.admit();  // a new body is not awake until then

  ByteWriter writer(bytes);
  writer.put(kStateFormat);
  writer.put(lastStepOf(space.system()));

  writer.put(space.movable().size());
  space.movable().forEach([&](std::uint32_t slot) {
    const JPH::Body& body = space.body(slot);
    writer.put(placementOf(body));
    if (body.IsActive()) writer.put(movementOf(body));
  });

  writer.put(space.edited().size());
  space.edited().forEach([&](std::uint32_t slot) { writer.put(space.body(slot).GetID()); });

  writer.put(simulation_->joints.count());
  for (const JointRecord& record : simulation_->joints.records()) {
    if (!record.joint.id) continue;
    writer.put(JointState{record.joint.id, warmStartOf(*record.constraint), record.reaction,
                          record.joint.motor.value_or(SolverMotor{}).velocity});
  }

  saveContacts(space.system(), writer);
}

void StateAccess::restoreState(std::span<const std::byte> bytes) {
  Space& space = simulation_->space;
  Joints& joints = simulation_->joints;
  space.admit();

  ByteReader reader(bytes.subspan(sizeof(kStateFormat)));
  setLastStep(space.system(), reader.get<float>());
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    restoreBody(space.system(), readBodyState(reader));
  }

  space.forgetEdits();
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    space.markEdited(space.body(reader.get<JPH::BodyID>().GetIndex()));
  }

  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const auto state = reader.get<JointState>();
    JointRecord& record = joints.records()[slotOf(state.id)];
    setWarmStart(*record.constraint, state.warmStart);
    record.reaction = state.reaction;
    if (const auto motor = record.joint.motor) {
      joints.setMotor(state.id, SolverMotor{state.motorVelocity, motor->maxEffort});
    }
  }

  space.reserve(roomForContacts(reader.rest()));
  restoreContacts(space.system(), reader.rest());
}

}  // namespace keel::jolt
