// What characters do when they are saved, loaded or shifted, and the edits that their bodies
// refuse.
#include "kinds/characters/kind.hpp"

#include <bit>
#include <cmath>

#include "core/access.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "support/hash_bits.hpp"

namespace keel::detail {

SavedMoves Characters::saveExtraState(const State& state) {
  SavedMoves moves;
  for (const TickMove& move : charactersOf(state).tickMoves) {
    if (move.id) moves.tickMoves.push_back(move);
  }
  return moves;
}

void Characters::hashExtraState(const State& state, StateSums& sums) {
  sums.tickMoves = sumOver(charactersOf(state).tickMoves, [](const TickMove& move) {
    const Vec3 starts[]{move.start, move.gameStart};
    std::uint64_t rest = move.carrier.bits() + std::bit_cast<std::uint32_t>(move.landing);
    if (move.drift != Vec3{}) rest += hashBits(move.drift);  // which version 1 hashes lack
    return move.id ? mixed(mixed(hashBits(starts), rest), move.id.bits()) : 0;
  });
}

std::size_t Characters::extraStateBytes(const State& state, const State& /*sharedWith*/) {
  return charactersOf(state).tickMoves.bytes();
}

bool Characters::load(Loading& loading, const Saved& saved, Record& character) {
  State& state = loading.state;
  const BodyRecord* found = require(state.bodies, saved.body, loading.check, "body");
  if (found == nullptr || !loading.require(!found->controller && !found->colliders.empty(), "body",
                                           "is another character's, or has no collider")) {
    return false;
  }
  BodyRecord& body = state.bodies.edit(saved.body);
  body.controller = saved.id;
  character = saved;
  character.spec = makeCharacterSpec(loading.world, state, saved.spec->desc, loading.check);
  if (isRestless(saved)) editCharacters(state).restless.insert({saved.body});
  return character.spec &&
         loading.require(facesUp(saved.groundState, upOf(state, character)),
                         "groundState.groundPlane", "does not face up") &&
         loading.require(std::isfinite(saved.momentum.movedUntil), "momentum.movedUntil",
                         "is not finite") &&
         loading.require(body.settings->type == BodyType::KinematicPosition &&
                             matchesCollider(*character.spec, colliderOf(state, character).desc()),
                         "body", "is not that of such a character");
}

bool Characters::loadExtraState(Loading& loading, const ExtraState& moves) {
  DenseSet<TickMove>& loaded = editCharacters(loading.state).tickMoves;
  return loading.each("tickMoves", moves.tickMoves, [&](const TickMove& move) {
    const BodyRecord* body = require(loading.state.bodies, move.id, loading.check, "id");
    if (body == nullptr ||
        !loading.require(
            body->controller && body->settings->enabled && loaded.find(move.id) == nullptr, "id",
            "names no character that is enabled, or names one twice")) {
      return false;
    }
    loaded.insert(move);
    return true;
  });
}

// A character that is teleported, disabled or removed no longer stands on anything or has any
// momentum, and the step does not drive it along its moves so far. One that is lifted keeps its
// ground and its momentum.
void Characters::bodyChanged(World& world, Checker& /*check*/, BodyId body, BodyChange change) {
  State& state = world.state;
  const CharacterId id = state.bodies[body].controller;
  if (!id) return;
  if (change == BodyChange::Lifting) editCharacters(state).tickMoves.erase(body);
  const bool disabled = change == BodyChange::ChangedMode && !state.bodies[body].settings->enabled;
  if (!disabled && change != BodyChange::Teleporting && change != BodyChange::Erasing) return;
  wakeBodyOf(state, table(state)[id].groundState.ground);
  storeGait(state, table(state)[id], {});
  CharacterState& characters = editCharacters(state);
  characters.tickMoves.erase(body);
  if (change == BodyChange::Erasing) characters.table.erase(id);
}

bool Characters::allowsEdit(const State& state, const BodyRecord& body, const BodyEdit& edit,
                            Checker& check) {
  const auto refuseIf = [&check](bool breaks, const char* rule) {
    return !breaks || check.refuse(ErrorCode::InvalidState, "body", "is a character; {}", rule);
  };
  return !body.controller ||
         (refuseIf(edit.type && edit.type != BodyType::KinematicPosition,
                   "its type must stay KinematicPosition") &&
          refuseIf(edit.rotation && edit.rotation != state.motionOf(body).pose.rotation,
                   "only setUp and setFacing may turn it") &&
          refuseIf(edit.setsTarget, "it moves by moveAndSlide and takes no target") &&
          refuseIf(
              edit.collider && !body.carries(edit.collider) &&
                  (edit.edited == nullptr ||
                   !matchesCollider(*table(state)[body.controller].spec, *edit.edited)),
              "its first collider must stay solid, and only Character::update may reshape it"));
}

void Characters::adjustSteppedPose(const State& state, BodyId body, Pose& pose) {
  if (const TickMove* move = charactersOf(state).tickMoves.find(body))
    pose.position = move->gameStart;
}

void Characters::shift(World& world, Checker& /*check*/, Vec3 point) {
  for (TickMove& move : editCharacters(world.state).tickMoves) {
    move.start -= point * world.si.length;
    move.gameStart -= point;
  }
}

}  // namespace keel::detail
