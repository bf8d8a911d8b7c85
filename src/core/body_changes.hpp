// How the kinds hear of what happens to a body, without the code that changes it naming any of
// them.
#pragma once

#include <optional>

#include "core/state.hpp"
#include "support/checker.hpp"

namespace keel::detail {

struct World;

enum class BodyChange {
  Added,
  Reshaped,      ///< One collider was added, removed, or edited in a way that a sweep could notice.
  Refiltered,    ///< The set of bodies that it passes through has changed.
  Teleporting,   ///< Its pose is about to be replaced.
  Shifted,       ///< It has followed a shift of the origin.
  ChangingMode,  ///< Its type, or whether it is enabled, is about to change.
  ChangedMode,
  Removing,  ///< It is about to be removed, and the solver still has it.
  Erasing,   ///< The solver has let it go, and its record is about to go.

  // No sweep could notice the rest.
  MassChanged,
  Detaching,  ///< Whatever the solver has attached to it must be taken out of the solver.
  Attaching,  ///< What was detached may be put back.
};

/// An edit that the game has asked for, and that a kind may refuse.
struct BodyEdit {
  std::optional<BodyType> type{};
  std::optional<Quat> rotation{};
  const ColliderDesc* collider{};  ///< What one of its colliders is to become.
  bool addsOrRemovesColliders{};
  bool setsTarget{};
};

/// Each of these calls the hook of that name on every kind; see `Kind`.
struct BodyHooks {
  void (*bodyChanged)(World&, Checker&, BodyId, BodyChange);
  bool (*allowsEdit)(const State&, const BodyRecord&, const BodyEdit&, Checker&);
  bool (*isAttachedByMass)(const State&, const BodyRecord&, const MassProperties& oldMass);
  void (*adjustSteppedPose)(const State&, BodyId, Pose&);
};

/// Tells every kind of the change. This is also the one place that advances `geometryRevision` and
/// the level stamp.
void announce(World& world, Checker& check, BodyId body, BodyChange change);

/// Asks every kind. Returns false after one has refused through `check`.
bool checkEdit(const World& world, const BodyRecord& body, const BodyEdit& edit, Checker& check);

}  // namespace keel::detail
