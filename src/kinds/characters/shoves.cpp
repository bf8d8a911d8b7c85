#include "kinds/characters/shoves.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/pushers.hpp"
#include "math/scalar.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// A character feels a squeeze as its mean over about this many seconds, whatever the step.
constexpr float kPressureSeconds = 0.1F;

struct Shoved {
  Vector<BodyId> bodies;
};

void feel(World& world, const CharacterRecord& character, float force, ColliderId by,
          Momentum& momentum) {
  const State& state = world.state;
  const float bearable = character.spec->crushForce;
  const float share = std::min(state.lastDt / kPressureSeconds, 1.0F);
  momentum.pressure = force < kInfinity
                          ? blend(momentum.pressure, std::min(force, kFinite / 2), share)
                          : std::max(momentum.pressure, 2 * bearable + 1);
  if (force == 0 && momentum.pressure < bearable / 100 + 1e-3F) momentum.pressure = 0;
  const bool crushed = momentum.pressure > (momentum.crushed ? bearable / 2 : bearable);
  if (crushed && !momentum.crushed && by) {
    world.events.add(Crushed{character.body, state.bodies[character.body].userData,
                             state.partyOf(state.colliders[by])});
  }
  momentum.crushed = crushed;
}

// Applies all that the step has done to one character.
void shove(World& world, BodyId body) {
  State& state = world.state;
  const CharacterRecord& character =
      Characters::editTable(state).edit(state.bodies[body].controller);
  Gait gait = character.gait();
  float force = 0;
  ColliderId by;
  if (const Shove* found = shovesOf(world).find(body)) {
    gait.momentum.knockback = found->knockback;
    gait.momentum.carried = found->carried;
    force = found->squeeze / state.lastDt;
    by = found->by;
    if (length(found->shift) > kLeastShift) {
      const ShoveWalk walk(world, character, found->shift);
      walk.keepFooting(gait);
      const Quat rotation = activate(state, body).motion.pose.rotation;
      commandFor(state, body).target = Pose{walk.feet() / world.si.length, rotation};
    }
  }
  if (const Pushed* pushed = pushedOf(world).find(body); pushed != nullptr && pushed->pinnedBy) {
    force = kInfinity;
    by = pushed->pinnedBy;
  }
  feel(world, character, force, by, gait.momentum);
  storeGait(state, character, gait);
}

}  // namespace

bool findWalls(World& world, const CharacterRecord& character, Vec3 shift, Vector<Wall>& walls) {
  const float tolerance = character.spec->skin / 100;
  if (length(shift) <= tolerance) return false;
  const ShoveWalk walk(world, character, shift);
  const Up up = upOf(world.state, character);
  const std::size_t known = walls.size();
  for (const Touch& hit : walk.hits()) {
    if (hit.ground && walk.isOnLevel()) continue;  // it walks up that, and does not stop
    const bool isUpright = walk.isOnLevel() && up.heightOf(hit.normal) > 0;
    const Vec3 normal = isUpright ? normalized(up.horizontal(hit.normal)) : hit.normal;
    if (dot(shift - walk.travel(), normal) < -tolerance)
      walls.push_back({character.body, normal, std::max(-dot(walk.travel(), normal), 0.0F)});
  }
  return walls.size() > known;
}

void Characters::readContacts(World& world) {
  State& state = world.state;
  if (table(state).size() == 0) return;
  auto& [bodies] = world.scratch.otherKinds.edit<Shoved>();
  bodies.clear();
  for (const Pushed& each : pushedOf(world)) bodies.push_back(each.id);
  for (const Shove& each : shovesOf(world)) bodies.push_back(each.id);
  for (const auto [id] : charactersOf(state).restless) {
    if (id && findCharacter(state, id)->momentum.pressure > 0) bodies.push_back(id);
  }
  sortUnique(bodies);
  for (const BodyId body : bodies) shove(world, body);
  state.active.compact();
  shovesOf(world).clear();
  if (charactersOf(state).tickMoves.size() > 0) editCharacters(state).tickMoves.clear();
}

}  // namespace keel::detail
