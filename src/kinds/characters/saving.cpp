#include "kinds/characters/saving.hpp"

#include <xxhash.h>

#include <algorithm>

#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/riding.hpp"
#include "math/unit_pose.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {
namespace {

constexpr std::size_t kMostCharacterBytes = std::size_t{1} << 16;

std::uint32_t shortSealOf(std::span<const std::byte> bytes) {
  return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

const BodyRecord* groundBodyOf(const State& state, const GroundState& standing) {
  const ColliderRecord* ground = standing.carries ? state.colliders.find(standing.ground) : nullptr;
  return ground != nullptr ? &state.bodies[ground->body] : nullptr;
}

// Returns where the saved feet are in this world now, in game units.
Vec3 feetNow(const World& world, const SavedCharacter& saved) {
  const State& state = world.state;
  const BodyRecord* ground = saved.groundPose ? groundBodyOf(state, saved.groundState) : nullptr;
  if (ground != nullptr && state.motionOf(*ground).pose != *saved.groundPose) {
    const Pose then = unitPose(*saved.groundPose);
    const Vec3 onGround = inverse(then) * (saved.position * world.si.length);
    return flatLinear(state.motionOf(*ground).frame() * onGround, world.dimension) /
           world.si.length;
  }
  const auto shifted = [](float value, double from, double to) {
    return from == to ? value : static_cast<float>(value + (from - to));
  };
  return {shifted(saved.position.x, saved.origin[0], state.origin.x),
          shifted(saved.position.y, saved.origin[1], state.origin.y),
          shifted(saved.position.z, saved.origin[2], state.origin.z)};
}

}  // namespace

SavedCharacter saveCharacter(const World& world, const CharacterRecord& character) {
  const State& state = world.state;
  SavedCharacter saved{character.gait()};
  saved.momentum.movedUntil = 0;
  saved.position = state.motionOf(state.bodies[character.body]).gamePosition;
  saved.origin = {state.origin.x, state.origin.y, state.origin.z};
  saved.settings = character.spec->desc;
  saved.bearing = character.bearing;
  if (const BodyRecord* ground = groundBodyOf(state, character.groundState);
      ground != nullptr && rides(*character.spec, *ground)) {
    saved.groundPose = state.motionOf(*ground).pose;
    const TickMove* move = charactersOf(state).tickMoves.find(character.body);
    if (const auto ahead = move != nullptr && move->carrier == ground->id
                               ? predictedStepOf(world, ground->id, state.lastDt)
                               : std::nullopt)
      saved.groundPose = flatPose(*ahead * state.motionOf(*ground).frame(), world.dimension);
  }
  return saved;
}

void restoreCharacter(World& world, Checker& check, BodyId id, const SavedCharacter& saved) {
  State& state = world.state;
  const CharacterRecord* found = requireCharacter(world, id, check);
  if (found == nullptr || !checkRows(saved, world.si, check)) return;
  if (!state.bodies[id].settings->enabled)
    check.refuse(ErrorCode::InvalidState, "enabled", "is false; it must be true to be restored");
  const Vec3 feet = feetNow(world, saved);
  const bool topDown = saved.settings.mode.value_or(state.characterMode) == CharacterMode::TopDown;
  if (!facesUp(saved.groundState, {topDown ? Vec3{} : axisOf(state, saved.bearing)}))
    check.invalid("groundState.groundPlane", "does not face up");
  if (!check.ok() || !check.linear("position", feet, limits::kMaxCoordinate, world.si.length))
    return;

  const ColliderId oldGround = found->groundState.ground;
  if (!sameBits(saved.settings, found->spec->desc) || !sameBits(saved.bearing, found->bearing)) {
    CharacterDesc desc = descOf(world, *found, saved.settings);
    desc.up = saved.bearing.up;
    desc.facing = saved.bearing.facing;
    editCharacter(world, check, id, desc, false);
    if (!check.ok()) return;
  }
  const CharacterRecord& character = *findCharacter(state, id);
  Gait gait{saved.groundState, saved.momentum, saved.parting};
  gait.momentum.movedUntil = std::min(character.momentum.movedUntil, state.time);
  storeGait(state, character, gait);
  editCharacters(state).tickMoves.erase(id);
  placeInGameUnits(world, check, id, {feet, state.motionOf(state.bodies[id]).pose.rotation});
  if (oldGround == gait.groundState.ground) return;
  wakeBodyOf(state, oldGround);
  wakeBodyOf(state, gait.groundState.ground);
}

std::vector<std::byte> encodeCharacter(const SavedCharacter& saved) {
  Catalog catalog;
  std::vector<std::byte> fields;
  ByteWriter fieldsOut(fields);
  Encoder(fieldsOut, &catalog)(saved);
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    Encoder(out, nullptr)(static_cast<std::uint8_t>(kFormatVersion), catalog.takeDefinitions());
    out.putBytes(fieldsOut.written());
    out.put(shortSealOf(out.written()));
  }
  return bytes;
}

bool decodeCharacter(std::span<const std::byte> bytes, SavedCharacter& saved, Checker& check) {
  constexpr std::size_t kSeal = sizeof(std::uint32_t);
  if (bytes.size() > kMostCharacterBytes) {
    return check.refuse(ErrorCode::LimitExceeded, "state", "has {} bytes; it may have at most {}",
                        bytes.size(), kMostCharacterBytes);
  }
  const std::span contents = bytes.first(bytes.size() - std::min(bytes.size(), kSeal));
  if (!contents.empty() &&
      ByteReader(bytes.last(kSeal)).get<std::uint32_t>() == shortSealOf(contents)) {
    ByteReader in(contents);
    Definitions definitions{.version = in.get<std::uint8_t>()};
    if (definitions.version > kFormatVersion)
      return check.refuse(ErrorCode::Incompatible, "state", "is from a later version of Keel");
    if (definitions.version > 1 && definitions.read(in.getBytes(in.getCount(1))) &&
        Decoder(in, definitions)(saved) && in.finished())
      return true;
  }
  return check.refuse(ErrorCode::CorruptData, "state",
                      "is cut short, damaged or not what saveState returned");
}

}  // namespace keel::detail
