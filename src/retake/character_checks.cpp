// Finds the characters that a step must treat as having mass.
#include "kinds/characters/characters.hpp"
#include "kinds/characters/shoves.hpp"
#include "kinds/joints/joints.hpp"
#include "retake/encounter.hpp"
#include "retake/faults.hpp"

namespace keel::detail {

void CharacterChecks::run(SolvedStep& step, Neighbours& neighbours, Vector<Fault>& faults) {
  World& world = step.world();
  const State& state = world.state;
  const CharacterState& characters = charactersOf(state);
  if (characters.table.size() == 0) return;
  const auto add = [&faults](BodyId body) { faults.push_back({Fault::Kind::Character, body}); };
  const auto tieIfAwake = [&](BodyId character, const BodyRecord& body) {
    const BodyMotion* end = body.dynamic() ? step.endOf(body.id) : nullptr;
    if (end == nullptr || (end->sleeping && step.startOf(body.id).sleeping)) return;
    neighbours.tie(character, body.id);
    add(character);
  };

  for (const Shove& shove : shovesOf(world)) add(shove.id);  // from an earlier sub-step
  for (const auto [id] : characters.restless) {
    if (!id || !state.bodies[id].settings->enabled) continue;
    const CharacterRecord& character = *findCharacter(state, id);
    if (coasts(character.momentum)) add(id);
    const ColliderRecord* ground = state.colliders.find(character.groundState.ground);
    if (ground != nullptr && character.spec->weighs) tieIfAwake(id, state.bodies[ground->body]);
  }
  for (const auto [a, b] : world.scratch.output.touching) {
    const BodyRecord& first = state.bodies[state.colliders[a].body];
    const BodyRecord& second = state.bodies[state.colliders[b].body];
    if (first.controller) tieIfAwake(first.id, second);
    if (second.controller) tieIfAwake(second.id, first);
  }
  for (const ActiveBody& entry : state.active) {
    if (!entry.holdsController || !entry.awake) continue;
    for (const JointId id : state.bodies[entry.id].joints) {
      const JointSpec& joint = *state.joints[id].spec;
      if (!acts(state, joint)) continue;
      forEachBodyOf(joint, [&](BodyId body) {
        if (state.bodies[body].controller) add(body);
      });
    }
  }
}

void CharacterChecks::findIntruders(SolvedStep& step, Vector<BodyId>& found) {
  const World& world = step.world();
  const State& state = world.state;
  const Table<CharacterRecord>& table = charactersOf(state).table;
  if (table.size() == 0 || world.capabilities.traits.sweeps) return;
  bool listed = false;
  for (const BodyMotion& end : world.scratch.output.moved) {
    const ActiveBody* entry = state.active.find(end.body);
    if (entry == nullptr || entry->mass == 0 || entry->ccd == CcdMode::Disabled) continue;
    const Vec3 from = step.startOf(*entry).pose.position;
    if (lengthSquared(end.pose.position - from) < kCharacterGive * kCharacterGive) continue;
    if (!std::exchange(listed, true)) {
      characters_.clear();
      table.forEach([&](const CharacterRecord& character) {
        const CharacterSpec& spec = *character.spec;
        const Vec3 middle =
            targetOf(world, character.body) + axisOf(state, character.bearing) * spec.halfHeight;
        characters_.add(character.body,
                        grown({middle, middle}, std::max(spec.halfHeight, spec.outerRadius)));
      });
    }
    characters_.forEachNear(grown(merged({from, from}, end.pose.position), entry->reach),
                            [&](BodyId /*character*/) { found.push_back(end.body); });
  }
}

}  // namespace keel::detail
