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
  Refiltered,    ///< The set of bodies that the body passes through has changed.
  Teleporting,   ///< The body's pose is about to be replaced.
  Lifting,       ///< The body is about to be moved up, with ground that an edit has raised.
  Shifted,       ///< The body has followed a shift of the origin.
  ChangingMode,  ///< The body's type, or whether it is enabled, is about to change.
  ChangedMode,
  Removing,  ///< The body is about to be removed, and the solver still has it.
  Erasing,   ///< The solver has destroyed the body, and its record is about to be erased.

  // The changes from here on cannot affect a sweep, so they leave `geometryRevision` alone.
  Detaching,  ///< Whatever is attached to the body, such as a joint, must leave the solver.
  Attaching,  ///< What was detached may be put back.
};

/// An edit that the game has asked for, and that a kind may refuse.
struct BodyEdit {
  std::optional<BodyType> type{};
  std::optional<Quat> rotation{};
  ColliderId collider{};         ///< One of the body's colliders, which is edited or removed.
  const ColliderDesc* edited{};  ///< Its new description, or null if it is removed.
  bool setsTarget{};
};

/// Each member calls the hook of that name on every kind; see `Kind`.
struct BodyHooks {
  void (*bodyChanged)(World&, Checker&, BodyId, BodyChange);
  bool (*allowsEdit)(const State&, const BodyRecord&, const BodyEdit&, Checker&);
  bool (*isAttachedByMass)(const State&, const BodyRecord&, const MassProperties& oldMass);
  void (*adjustSteppedPose)(const State&, BodyId, Pose&);
  void (*wakeWhatRestsOn)(World&, const ColliderRecord&);
};

/// Tells every kind of the change. This is also the one place that advances `geometryRevision` and
/// the level stamp.
void announce(World& world, Checker& check, BodyId body, BodyChange change);

/// Asks every kind whether it allows the edit. Returns false after one has refused through `check`.
bool checkEdit(const World& world, const BodyRecord& body, const BodyEdit& edit, Checker& check);

}  // namespace keel::detail
