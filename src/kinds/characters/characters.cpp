// Adding, editing and teleporting characters.
#include "kinds/characters/characters.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/probe.hpp"
#include "kinds/colliders/colliders.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

// Returns, in metres, how deep the character would be in anything that could not give way, or 0.
float penetrationDepthOf(World& world, const CharacterRecord& character,
                         const ColliderRecord& collider) {
  Probe probe(world, *character.spec, collider);
  if (const TickMove* tickMove = charactersOf(world.state).tickMoves.find(character.body))
    probe.lookAhead(tickMove->carrier,
                    predictedStepOf(world, tickMove->carrier, world.state.lastDt));
  const Vec3 feet = world.state.motionOf(world.state.bodies[character.body]).pose.position;
  float deepest = 0;
  for (const Touch& touch : probe.overlap(feet, 0)) {
    if (probe.clearanceOf(touch) > touch.gap) deepest = std::max(deepest, -touch.gap);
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

}  // namespace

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
  std::shared_ptr<const CharacterSpec> spec = makeCharacterSpec(world, desc, check);
  if (!spec) return {};
  const BodyId body = addBody(
      world, check,
      {.name = desc.name,
       .type = BodyType::KinematicPosition,
       .position = desc.position,
       .userData = desc.userData,
       .colliders = {{.shape = spec->shape, .offset = spec->offset, .filter = desc.filter}}});
  if (!body) return {};
  const CharacterId id =
      Characters::editTable(world.state).insert({.body = body, .spec = std::move(spec)});
  world.state.bodies.edit(body).controller = id;
  return body;
}

void updateCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc) {
  State& state = world.state;
  const CharacterRecord* character = requireCharacter(world, id, check);
  if (character == nullptr) return;
  std::shared_ptr<const CharacterSpec> spec = makeCharacterSpec(world, desc, check);
  if (!spec) return;

  ColliderDesc collider = colliderOf(state, *character).authored();
  collider.shape = spec->shape;
  collider.offset = spec->offset;
  collider.filter = desc.filter;
  if (!checkRoomFor(world, *character, collider, check)) return;
  editCollider(world, check, colliderOf(state, *character).id, collider);
  if (!check.ok()) return;

  if (spec->desc.mass != character->spec->desc.mass)
    wakeGround(state, character->groundState.ground);
  if (!sameBits(spec->desc, character->spec->desc))
    Characters::editTable(state).edit(character->id).spec = std::move(spec);
  labelBody(state, id, desc.name, desc.userData);
}

void TeleportCharacter::run(World& world, Checker& check) const {
  if (requireCharacter(world, id, check) != nullptr) Teleport{id, position}.run(world, check);
}

}  // namespace keel::detail
