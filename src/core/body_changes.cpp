#include "core/body_changes.hpp"

#include "core/world.hpp"

namespace keel::detail {

void announce(World& world, Checker& check, BodyId body, BodyChange change) {
  State& state = world.state;
  if (change < BodyChange::Detaching) {
    ++state.geometryRevision;
    const bool keepsLevel = change == BodyChange::Refiltered || change == BodyChange::Shifted;
    if (!keepsLevel && state.bodies[body].settings->type == BodyType::Static)
      state.levelStamp = newLevelStamp();
  }
  world.hooks->bodyChanged(world, check, body, change);
}

bool checkEdit(const World& world, const BodyRecord& body, const BodyEdit& edit, Checker& check) {
  return world.hooks->allowsEdit(world.state, body, edit, check);
}

}  // namespace keel::detail
