// Lets a game drop a contact, or change what it is like, before the solver acts on it.
#pragma once

#include <functional>
#include <string>

#include "keel/events.hpp"
#include "keel/math.hpp"

namespace keel {

/// A contact that is about to be solved, in world space and the world's units.
struct PendingContact {
  Party a{}, b{};  ///< `a` has the lower collider id.
  Vec3 point{};    ///< The deepest, on `a`.
  Vec3 normal{};   ///< Unit length, from `a` to `b`.

  /// The hook may change these. A value out of range is clamped, and NaN is ignored.
  float friction{}, restitution{};

  /// Set it to false, and in this step they pass through each other and do not count as touching.
  bool enabled{true};
};

/// Called for the contacts of colliders that set `ColliderDesc::contactHook`, in every step in
/// which one of the two bodies is awake.
///
/// It runs inside the solve: on any of the world's threads, several at once, in any order, perhaps
/// more than once for a pair and a little before the two touch. It may use getters, which show the
/// state at the start of the step; writes and queries are refused, and it must not throw. For
/// results to repeat, it must depend only on its argument and on state that does not change during
/// the step.
struct ContactHook {
  std::string name{};  ///< Says which rule this is, to whatever must repeat the simulation.
  std::function<void(PendingContact&)> call{};
};

}  // namespace keel
