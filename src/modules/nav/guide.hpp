// Keeps one character on its path, for an agent or for a member of a crowd. All is in mesh space.
#pragma once

#include "checks.hpp"
#include "keel/nav/agent.hpp"
#include "search.hpp"

namespace keel::nav::detail {

/// `SteerOptions` in mesh space, with their defaults.
struct Tolerances {
  Tolerances(const Baked& baked, const SteerOptions& options)
      : reach(baked.reachOf(options.reach)),
        arrival(options.arrivalDistance ? baked.space.length(*options.arrivalDistance) : kCell) {}

  float reach, arrival;
};

inline bool checkOptions(const SteerOptions& options, Checks& check) {
  return check.number("reach", options.reach, 0, kInfinity) &&
         check.number("arrivalDistance", options.arrivalDistance, 0);
}

struct Guidance {
  PathStatus status{};
  Vec2 direction{};  ///< Of unit length, or zero if there is nowhere to walk.
  float distance{};
  bool toEnd{};      ///< The direction leads to the end of the path or to a link, not to a corner.
  bool returning{};  ///< The direction leads straight back to the mesh, which the character has
                     ///< left.
  bool arrived{}, planned{};
};

inline Place placeOf(const Progress& progress) {
  return {static_cast<dtPolyRef>(progress.polygon.index), progress.place};
}

inline void changeGoal(Progress& progress, const std::optional<FixedPoint>& goal) {
  progress.goal = goal;
  progress.corridor.clear();
}

/// Has the next call of `guide` find the character afresh, and plan from there.
inline void endCrossing(Progress& progress) {
  if (!progress.onLink) return;
  progress.onLink.reset();
  progress.polygon = {};
  progress.corridor.clear();
}

/// Brings `progress` up to date with the character's feet, and says which way its path leads.
Guidance guide(Progress& progress, const Baked& baked, Vec3 feet, const Tolerances& tolerances);

/// Converts guidance to world space.
Steering steeringOf(const Guidance& guidance, const Progress& progress, const NavMesh& mesh);

}  // namespace keel::nav::detail
