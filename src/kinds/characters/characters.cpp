// Adding, editing and teleporting characters.
#include "kinds/characters/characters.hpp"

#include <algorithm>

#include "contacts/rules.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/characters/bearing.hpp"
#include "kinds/characters/hit_boxes.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/probe.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/colliders/colliders.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

// Returns, in metres, how deep the character would be in anything that could not give way, or 0.
float penetrationDepthOf(World& world, const CharacterRecord& character,
                         const ColliderRecord& collider) {
  const Vec3 feet = world.state.motionOf(world.state.bodies[character.body]).pose.position;
  Probe probe(world, character, collider, feet);
  if (const TickMove* tickMove = charactersOf(world.state).tickMoves.find(character.body))
    probe.endRide(carriageOf(world, *character.spec, *tickMove, world.state.lastDt), feet);
  float deepest = 0;
  for (const Touch& touch : probe.overlap(feet, 0)) {
    const bool leans = probe.bodyOf(touch).dynamic() ? touch.gap >= -kRestingOverlap
                                                     : probe.clearanceOf(touch) <= touch.gap;
    if (!leans) deepest = std::max(deepest, -touch.gap);
  }
  return deepest;
}

// A character that is already inside something may take any shape that is no deeper.
bool checkRoomFor(World& world, const CharacterRecord& character, const ColliderDesc& desc,
                  Checker& check) {
  constexpr float kRounding = 2e-4F;
  const ColliderRecord& present = colliderOf(world.state, character);
  if (matchesCollider(*character.spec, desc) ||
      !world.state.bodies[character.body].settings->enabled)
    return true;
  ColliderRecord wanted = present;
  wanted.spec = makeSpec(world, desc, check);
  if (!wanted.spec) return false;
  const float depth = penetrationDepthOf(world, character, wanted);
  return depth <= penetrationDepthOf(world, character, present) + kRounding ||
         check.refuse(ErrorCode::InvalidState, {},
                      "the new shape would be {:.3g} inside something; it must fit where the "
                      "character stands",
                      depth / world.si.length);
}

Bearing bearingOf(const World& world, const CharacterDesc& desc) {
  Bearing bearing{desc.up, desc.facing};
  for (std::optional<Vec3>* direction : {&bearing.up, &bearing.facing}) {
    if (*direction) *direction = flatLinear(**direction, world.dimension);
  }
  return bearing;
}

}  // namespace

void storeGait(State& state, const CharacterRecord& character, const Gait& gait) {
  CharacterState& characters = editCharacters(state);
  const bool restless = isRestless(gait);
  if (restless != (characters.restless.find(character.body) != nullptr)) {
    if (restless) {
      characters.restless.insert({character.body});
    } else {
      characters.restless.erase(character.body);
    }
  }
  static_cast<Gait&>(characters.table.edit(character.id)) = gait;
}

const CharacterRecord* findCharacter(const State& state, BodyId body) {
  const BodyRecord* record = state.bodies.find(body);
  return record != nullptr ? Characters::table(state).find(record->controller) : nullptr;
}

const CharacterRecord* requireCharacter(const World& world, BodyId body, Checker& check) {
  if (requireBody(world, body, check) == nullptr) return nullptr;
  const CharacterRecord* character = findCharacter(world.state, body);
  if (character == nullptr) {
    check.refuse(ErrorCode::StaleHandle, "body",
                 "is not a character; it must come from addCharacter");
  }
  return character;
}

BodyId addCharacter(World& world, Checker& check, const CharacterDesc& desc) {
  check.about(desc.name);
  CharacterRecord character;
  character.spec = makeCharacterSpec(world, world.state, desc, check);
  if (!character.spec) return {};
  const CharacterSpec& spec = *character.spec;
  character.bearing = bearingOf(world, desc);
  std::vector<ColliderDesc> colliders =
      mountHitBoxes(world, spec, character.bearing, desc.hitBoxes, check);
  if (!check.ok()) return {};
  colliders.insert(colliders.begin(),
                   {.shape = spec.shape, .offset = spec.offset, .filter = desc.filter});
  const BodyId body = character.body = addBody(world, check,
                                               {.name = desc.name,
                                                .type = BodyType::KinematicPosition,
                                                .position = desc.position,
                                                .rotation = rotationFor(world, character.bearing),
                                                .userData = desc.userData,
                                                .colliders = std::move(colliders)});
  if (!body) return {};
  const CharacterId id = Characters::editTable(world.state).insert(std::move(character));
  world.state.bodies.edit(body).controller = id;
  refreshActive(world.state, body);
  return body;
}

CharacterDesc descOf(const World& world, const CharacterRecord& character,
                     const CharacterDesc& settings) {
  const BodyRecord& body = world.state.bodies[character.body];
  CharacterDesc desc = settings;
  desc.name = body.label();
  desc.position = world.state.motionOf(body).gamePosition;
  desc.filter = colliderOf(world.state, character).desc().filter;
  desc.userData = body.userData;
  desc.up = character.bearing.up;
  desc.facing = character.bearing.facing;
  desc.hitBoxes = hitBoxesOf(world, character);
  return desc;
}

void updateCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc) {
  editCharacter(world, check, id, desc, true);
}

void editCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc,
                   bool mustFit) {
  State& state = world.state;
  const CharacterRecord* found = requireCharacter(world, id, check);
  if (found == nullptr) return;
  const CharacterRecord old = *found;
  CharacterRecord character = old;
  character.spec = makeCharacterSpec(world, state, desc, check);
  if (!character.spec) return;
  const CharacterSpec& spec = *character.spec;
  const Bearing bearing = bearingOf(world, desc);
  const bool turns = !sameBits(bearing, old.bearing) || spec.topDown != old.spec->topDown;
  const bool reshapes = spec.halfHeight != old.spec->halfHeight;
  const std::vector<ColliderDesc> boxes = mountHitBoxes(world, spec, bearing, desc.hitBoxes, check);

  ColliderDesc collider = colliderOf(state, old).authored();
  collider.shape = spec.shape;
  collider.offset = spec.offset;
  collider.filter = desc.filter;
  if (!check.ok() || (mustFit && !checkRoomFor(world, old, collider, check))) return;
  editCollider(world, check, colliderOf(state, old).id, collider);
  if (!check.ok()) return;

  // Turning a hit box back and forth rounds it, so one that was only read back is left alone.
  if (turns || reshapes || desc.hitBoxes != hitBoxesOf(world, old))
    replaceHitBoxes(world, check, id, boxes);
  if (spec.desc.mass != old.spec->desc.mass) wakeBodyOf(state, old.groundState.ground);
  if (!sameBits(spec.desc, old.spec->desc))
    Characters::editTable(state).edit(old.id).spec = character.spec;
  if (turns) turnBody(world, check, character, bearing, 0);
  labelBody(state, id, desc.name, desc.userData);
}

void TeleportCharacter::run(World& world, Checker& check) const {
  const CharacterRecord* character = requireCharacter(world, id, check);
  if (character == nullptr) return;
  if (!world.rehearsed) return Teleport{id, position}.run(world, check);
  if (!check.linear("position", position, limits::kMaxCoordinate, world.si.length)) return;
  const Quat rotation = world.state.motionOf(world.state.bodies[id]).pose.rotation;
  Characters::bodyChanged(world, check, id, BodyChange::Teleporting);
  placeInGameUnits(world, check, id, {position, rotation});
}

void SetKnockback::run(World& world, Checker& check) const {
  const CharacterRecord* character = requireCharacter(world, id, check);
  if (character == nullptr ||
      !check.linear("velocity", velocity, limits::kMaxSpeed / 2, world.si.length))
    return;
  Gait gait = character->gait();
  gait.momentum.knockback = flatLinear(velocity, world.dimension) * world.si.length;
  storeGait(world.state, *character, gait);
}

}  // namespace keel::detail
