// A body's name and user data, which have no effect on the simulation.
#pragma once

#include <cstdint>
#include <string>

#include "core/activity.hpp"

namespace keel::detail {

inline void labelBody(State& state, BodyId id, const std::string& name, std::uint64_t userData) {
  if (name == state.bodies[id].label() && userData == state.bodies[id].userData) return;
  BodyRecord& record = state.bodies.edit(id);
  if (name != record.label()) record.name = SharedArray<char>(name);
  record.userData = userData;
  refreshActive(state, id);
}

}  // namespace keel::detail
