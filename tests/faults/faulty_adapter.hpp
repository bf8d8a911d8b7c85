// A real adapter with one mistake planted in it, of the kinds that adapters' authors make.
#pragma once

#include <memory>

#include "keel/solver/adapter.hpp"

namespace keel::conformance {

enum class Fault {
  None,
  NoneButDeclaresTheLeast,  ///< Declares balls and boxes that are not dynamic, and nothing else.
  ForceLastsTwoSteps,
  TeleportStopsTheBody,
  ColliderOffsetIgnored,
  ContactLost,
  ContactNormalFlipped,
  SleeperNotReported,
  StaleFilterAnswer,
  DroppedContactStillPushes,
  LiveDampingIgnored,
  RayIgnoresStartingInside,
  OverlapMarginAdded,
  JointReactionIsAnImpulse,
  JointLimitEditIgnored,
  SpeedClampUndeclared,
  AxisLocksOnlyDeclared,
  JointsOnlyDeclared,
  RunsDiffer,
};

/// `name` must outlive the adapter.
std::unique_ptr<SolverAdapter> plant(Fault fault, std::string_view name,
                                     std::unique_ptr<SolverAdapter> sound);

}  // namespace keel::conformance
