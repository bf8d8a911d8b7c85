// Helpers that the contact and trigger passes share: a pair's parties, and which may have changed.
#pragma once

#include <algorithm>

#include "core/state.hpp"

namespace keel::detail {

/// Returns the event party for a live collider, or one removed since the last step.
/// `State::removedColliders` must be in ascending id.
inline Party partyOf(const State& state, ColliderId id) {
  if (const ColliderRecord* collider = state.colliders.find(id)) return state.partyOf(*collider);
  return *std::ranges::lower_bound(state.removedColliders, id, {}, &Party::collider);
}

inline bool wasRemoved(const State& state, Pair pair) {
  return state.colliders.find(pair.a) == nullptr || state.colliders.find(pair.b) == nullptr;
}

/// Returns whether this step could have changed the collider's pairs.
inline bool isActiveOrEdited(const State& state, const ColliderRecord& collider) {
  return state.isEdited(collider) || state.active.find(collider.body) != nullptr;
}

}  // namespace keel::detail
