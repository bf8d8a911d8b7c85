// The Character handle.
#include "keel/character.hpp"

#include "core/access.hpp"
#include "kinds/characters/characters.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::CharacterRecord;
using detail::perform;
using detail::World;
using detail::worldOf;

namespace {

// Calls `get(world, record)`, or returns a neutral value after reporting a stale handle.
template <class F>
auto read(const Character& handle, const char* call, F&& get) {
  const World& world = worldOf(handle);
  detail::Checker check(call);
  const CharacterRecord* character = detail::requireCharacter(world, handle.id(), check);
  if (character != nullptr) return get(world, *character);
  world.diagnostics.report(check.error(), handle.id());
  return decltype(get(world, *character)){};
}

Vec3 feetOf(const World& world, const CharacterRecord& character) {
  return world.state.motionOf(world.state.bodies[character.body]).gamePosition;
}

}  // namespace

bool Character::valid() const { return findCharacter(worldOf(*this).state, id()) != nullptr; }

RigidBody Character::body() const {
  return detail::HandleAccess::make<RigidBody>(worldOf(*this), id());
}

CharacterDesc Character::desc() const {
  return read(*this, "desc", [](const World& world, const CharacterRecord& character) {
    const detail::BodyRecord& body = world.state.bodies[character.body];
    CharacterDesc desc = character.spec->desc;
    desc.name = body.label();
    desc.position = feetOf(world, character);
    desc.filter = colliderOf(world.state, character).desc().filter;
    desc.userData = body.userData;
    return desc;
  });
}

Result<> Character::update(const CharacterDesc& desc) const {
  return perform<detail::updateCharacter>(*this, "Character::update", id(), desc);
}

Vec3 Character::position() const { return read(*this, "position", feetOf); }

bool Character::grounded() const { return read(*this, "grounded", detail::groundOf).has_value(); }

std::optional<Ground> Character::ground() const { return read(*this, "ground", detail::groundOf); }

Result<MoveResult> Character::moveAndSlide(Vec3 velocity, float dt,
                                           const MoveOptions& options) const {
  return perform<detail::moveCharacter>(*this, "moveAndSlide", id(), velocity, dt, options);
}

Result<> Character::teleport(Vec3 position) const {
  return perform<detail::teleportCharacter>(*this, "teleport", id(), position);
}

}  // namespace keel
