#include "snapshot/state_hash.hpp"

#include <xxhash.h>

#include <bit>

#include "keel/checksum.hpp"
#include "schema/encoder.hpp"
#include "support/hash.hpp"
#include "world/record_members.hpp"

namespace keel::detail {

KEEL_MEMBERS(Motion, KEEL_MEMBER(pose), KEEL_MEMBER(linear), KEEL_MEMBER(angular),
             KEEL_MEMBER(gamePosition), KEEL_MEMBER(gameLinear));

namespace {

// For a struct with no padding.
template <class T>
std::uint64_t hashBits(const T& value) {
  return XXH3_64bits(&value, sizeof(T));
}

constexpr std::uint32_t bit(bool set, int place) { return set ? std::uint32_t{1} << place : 0; }

std::uint64_t hashActive(const ActiveBody& entry) {
  static_assert(sizeof(Motion) == 19 * sizeof(float));
  const std::uint64_t rest = std::uint64_t{std::bit_cast<std::uint32_t>(entry.turned)} << 32 |
                             bit(entry.mustPublish, 0) | bit(entry.teleported, 1);
  return mixed(hashBits(entry.motion) + rest, entry.id.bits());
}

std::uint64_t hashCommand(const Command& command) {
  struct Flat {
    Vec3 force, torque, impulse, angularImpulse;
    Pose target;
    std::uint32_t flags;
  };
  const std::uint32_t flags = bit(command.target.has_value(), 8) | bit(command.writeMass, 9) |
                              bit(command.writeDamping, 10) | bit(command.writeGravityScale, 11) |
                              bit(command.writeCcd, 12) | static_cast<std::uint32_t>(command.sleep);
  return mixed(hashBits(Flat{command.force, command.torque, command.impulse, command.angularImpulse,
                             command.target.value_or(Pose{}), flags}),
               command.id.bits());
}

std::uint64_t hashStride(const TickMove& tickMove) {
  const Vec3 sweptStarts[]{tickMove.start, tickMove.gameStart};
  return mixed(mixed(hashBits(sweptStarts), tickMove.carrier.bits()), tickMove.id.bits());
}

template <class Items, class F>
std::uint64_t sumOver(const Items& items, F&& hashItem) {
  std::uint64_t sum = 0;
  for (const auto& item : items) sum += hashItem(item);
  return sum;
}

}  // namespace

void rehashTables(World& world) {
  const auto hash = [&world](const auto&... values) -> std::uint64_t {
    ByteWriter out(world.scratch.hashed);
    Encoder(out, nullptr)(values...);
    return XXH3_64bits(out.written().data(), out.size());
  };
  State& state = world.state;
  state.materials.rehash(
      [&](const MaterialRecord& material) { return hash(material.id, *material.desc); });
  state.bodies.rehash([&](const BodyRecord& body) {
    return hash(body.id, *body.settings, body.ignored, *body.mass, body.rest, body.asleep,
                body.reportedAsleep);
  });
  state.colliders.rehash([&](const ColliderRecord& collider) {
    return hash(collider.id, collider.body, collider.desc());
  });
  state.joints.rehash([&](const JointRecord& joint) {
    return hash(joint.id, joint.spec->desc, joint.nearAngle, joint.nearLimit);
  });
  state.fields.rehash(
      [&](const FieldRecord& field) { return hash(field.id, *field.desc, field.editedFor); });
  state.characters.rehash([&](const CharacterRecord& character) {
    return hash(character.id, character.body, character.spec->desc, character.groundState);
  });
}

std::uint64_t hashOf(const State& state) {
  const auto hashId = [](auto id) { return mixed(id.bits(), 0); };
  const std::uint64_t parts[]{
      state.materials.hash(),
      state.bodies.hash(),
      state.colliders.hash(),
      state.joints.hash(),
      state.fields.hash(),
      state.characters.hash(),
      state.contacts.hash(),
      state.triggers.hash(),
      sumOver(state.active,
              [](const ActiveBody& entry) { return entry.id ? hashActive(entry) : 0; }),
      sumOver(state.commands,
              [](const Command& command) { return command.id ? hashCommand(command) : 0; }),
      sumOver(state.tickMoves,
              [](const TickMove& tickMove) { return tickMove.id ? hashStride(tickMove) : 0; }),
      sumOver(state.edited,
              [&](ColliderId id) { return state.colliders.find(id) != nullptr ? hashId(id) : 0; }),
      sumOver(state.removedColliders,
              [](const Party& party) { return mixed(party.body.bits(), party.collider.bits()); }),
      sumOver(state.fallen, hashId),
      sumOver(state.brokenJoints.words,
              [](SerialSet::Word word) { return mixed(word.index, word.bits); }),
      hashBits(state.gravity),
      hashBits(state.gameGravity),
      hashBits(state.origin),
      state.stepCount,
      std::bit_cast<std::uint64_t>(state.time),
      std::bit_cast<std::uint32_t>(state.lastDt),
  };
  return hashBits(parts);
}

std::uint64_t askStateHash(World& world) {
  if (world.activity == Activity::Solving) {
    world.diagnostics.report(
        {ErrorCode::InvalidState,
         "stateHash: it cannot be called from a contact hook or a field's law"});
    return 0;
  }
  if (!world.disposed) rehashTables(world);
  return hashOf(world.state);
}

std::uint32_t checksumOf(const State& state) {
  Checksum sum;
  state.bodies.forEach([&](const BodyRecord& body) {
    const Motion& motion = state.motionOf(body);
    const auto& [position, rotation] = motion.pose;
    for (const float value :
         {position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w,
          motion.linear.x, motion.linear.y, motion.linear.z, motion.angular.x, motion.angular.y,
          motion.angular.z}) {
      sum.add(value);
    }
  });
  return sum.digest();
}

}  // namespace keel::detail
