// The public calls on characters.

#include "core/perform.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/kind.hpp"

namespace keel {

using namespace detail;

namespace {

// Calls `get(world, record)`, or returns a neutral value after reporting a stale handle.
template <class F>
auto read(const CharacterView& handle, const char* call, F&& get) {
  const World& world = worldOf(handle);
  Checker check(call);
  const CharacterRecord* character = requireCharacter(world, handle.id(), check);
  if (character != nullptr) return get(world, *character);
  world.diagnostics.report(check.error(), handle.id());
  return decltype(get(world, *character)){};
}

Vec3 feetOf(const World& world, const CharacterRecord& character) {
  return world.state.motionOf(world.state.bodies[character.body]).gamePosition;
}

}  // namespace

Result<Character> PhysicsWorld::addCharacter(const CharacterDesc& desc) {
  return performAdd<Characters, Character>(*this, "addCharacter", AddCharacter{&desc});
}

Character PhysicsWorld::character(BodyRef id) { return handleIn<Character>(*this, id); }

std::vector<BodyId> PhysicsWorld::characters() const {
  std::vector<BodyId> bodies;
  Characters::table(worldOf(*this).state).forEach([&bodies](const CharacterRecord& character) {
    bodies.push_back(character.body);
  });
  return bodies;
}

bool CharacterView::valid() const { return findCharacter(worldOf(*this).state, id()) != nullptr; }

RigidBody Character::body() const { return HandleAccess::make<RigidBody>(worldOf(*this), id()); }

RigidBodyView CharacterView::body() const {
  return HandleAccess::make<RigidBodyView>(worldOf(*this), id());
}

CharacterDesc CharacterView::desc() const {
  return read(*this, "desc", [](const World& world, const CharacterRecord& character) {
    return descOf(world, character, character.spec->desc);
  });
}

Result<> Character::update(const CharacterDesc& desc) const {
  return perform<Characters>(*this, "Character::update", UpdateCharacter{id(), &desc});
}

Vec3 CharacterView::position() const { return read(*this, "position", feetOf); }

bool CharacterView::grounded() const { return read(*this, "grounded", groundOf).has_value(); }

std::optional<Ground> CharacterView::ground() const { return read(*this, "ground", groundOf); }

Immersion CharacterView::immersion() const { return body().immersion(); }

Vec3 CharacterView::velocity() const {
  return read(*this, "velocity", [](const World& world, const CharacterRecord& character) {
    return character.momentum.velocity / world.si.length;
  });
}

std::vector<std::byte> CharacterView::saveState() const {
  return read(*this, "saveState", [](const World& world, const CharacterRecord& character) {
    return encodeCharacter(saveCharacter(world, character));
  });
}

Result<> Character::restoreState(std::span<const std::byte> state) const {
  World& world = worldOf(*this);
  Checker check("restoreState");
  SavedCharacter saved;
  if (!decodeCharacter(state, saved, check)) return conclude(world, check);
  return perform<Characters>(*this, check.call(), RestoreCharacter{id(), &saved});
}

Vec3 CharacterView::knockback() const {
  return read(*this, "knockback", [](const World& world, const CharacterRecord& character) {
    return character.momentum.knockback / world.si.length;
  });
}

bool CharacterView::crushed() const {
  return read(*this, "crushed", [](const World& /*world*/, const CharacterRecord& character) {
    return character.momentum.crushed;
  });
}

Vec3 CharacterView::up() const {
  return read(*this, "up", [](const World& world, const CharacterRecord& character) {
    return axisOf(world.state, character.bearing);
  });
}

Result<MoveResult> Character::moveAndSlide(Vec3 velocity, float dt,
                                           const MoveOptions& options) const {
  return perform<Characters>(*this, "moveAndSlide", MoveCharacter{id(), velocity, dt, options});
}

Result<> Character::teleport(Vec3 position) const {
  return perform<Characters>(*this, "teleport", TeleportCharacter{id(), position});
}

Result<> Character::setUp(Vec3 up) const {
  return perform<Characters>(*this, "setUp", TurnCharacter{.id = id(), .up = up});
}

Result<> Character::setFacing(Vec3 direction) const {
  return perform<Characters>(*this, "setFacing", TurnCharacter{.id = id(), .facing = direction});
}

Result<> Character::setKnockback(Vec3 velocity) const {
  return perform<Characters>(*this, "setKnockback", SetKnockback{id(), velocity});
}

}  // namespace keel
