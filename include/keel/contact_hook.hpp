// Lets a game disable a contact, or change its friction and restitution, before it is solved.
#pragma once

#include <functional>
#include <string>

#include "keel/events.hpp"
#include "keel/math.hpp"

namespace keel {

/// A contact that is about to be solved, in world space and the world's units.
struct PendingContact {
  Party a{}, b{};  ///< `a` has the lower collider id.
  Vec3 point{};    ///< The deepest contact point, on `a`.
  Vec3 normal{};   ///< Unit length, from `a` to `b`.

  /// The hook may change both coefficients. A value out of range is clamped, and NaN is ignored.
  float friction{}, restitution{};

  /// If set to false, the colliders pass through each other in this step and do not count as
  /// touching.
  bool enabled{true};

  MaterialId materialA{}, materialB{};  ///< The materials at `point`. Null where there is none.
};

/// A callback for the contacts of colliders that set `ColliderDesc::contactHook`. It is called in
/// every step in which one of the two bodies is awake.
///
/// The hook runs inside the solve: on any of the world's threads, several at once, in any order,
/// perhaps more than once for a pair and a little before the two touch. It may use getters, which
/// show the state at the start of the step; writes and queries are refused, and it must not throw.
/// For deterministic results, it must depend only on its argument and on state that does not change
/// during the step.
struct ContactHook {
  std::string name{};  ///< Identifies the hook to whatever must reproduce the simulation.
  std::function<void(PendingContact&)> call{};
};

}  // namespace keel
