// Saving and restoring. Neither visits a static body or a sleeper that has been left alone.
#include "state_access.hpp"

#include <array>
#include <bit>

#include "saved_contacts.hpp"

namespace keel::jolt {
namespace {

auto bitsOf(const Placement& placement) {
  return std::bit_cast<std::array<std::uint32_t, sizeof(Placement) / 4>>(placement);
}

}  // namespace

void StateAccess::saveState(std::vector<std::byte>& bytes) {
  Space& space = simulation_.space;
  space.admit();  // a new body is not awake until then

  ByteWriter writer(bytes);
  writer.put(kStateFormat);
  writer.put(lastStepOf(space.system()));

  writer.put(space.movable().size());
  space.movable().forEach([&](std::uint32_t slot) {
    const Placement placement = space.placement(slot);
    writer.put(placement);
    if (placement.awake != 0) writer.put(movementOf(space.body(slot)));
  });

  writer.put(space.edited().size());
  space.edited().forEach([&](std::uint32_t slot) { writer.put(space.body(slot).GetID()); });

  writer.put(simulation_.joints.count());
  for (const JointRecord& record : simulation_.joints.records()) {
    if (!record.joint.id) continue;
    writer.put(JointState{record.joint.id, warmStartOf(*record.constraint), record.reaction,
                          record.joint.motor.value_or(SolverMotor{}).velocity});
  }

  saveContacts(space.system(), writer);
}

void StateAccess::restoreState(std::span<const std::byte> bytes) {
  Space& space = simulation_.space;
  Joints& joints = simulation_.joints;
  space.admit();

  ByteReader reader(bytes.subspan(sizeof(kStateFormat)));
  setLastStep(space.system(), reader.get<float>());
  for (auto left = reader.get<std::uint32_t>(); left > 0; --left) {
    const BodyState state = readBodyState(reader);
    const Placement& wanted = state.placement;
    if (wanted.awake == 0 && bitsOf(space.placement(wanted.id.GetIndex())) == bitsOf(wanted))
      continue;
    space.forgetPlacement(wanted.id);
    restoreBody(space.system(), state);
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
