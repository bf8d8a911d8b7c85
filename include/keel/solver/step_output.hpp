// What an adapter reports after a step. It reports states, not changes: solvers begin and end
// contacts for reasons that users must not see, so the core derives the events.
#pragma once

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/solver/memory.hpp"
#include "keel/solver/records.hpp"

namespace keel {

/// Two colliders, in either order.
struct TouchingPair {
  ColliderId a{}, b{};
};

/// A corner in the path of a swept body: where it was when it hit something within the step.
struct Waypoint {
  BodyId body{};
  Pose pose{};
};

/// Each list is a `std::vector` with a `HookedAllocator`. The core empties them before each step,
/// and keeps their capacity.
struct StepOutput {
  /// Each dynamic body that was awake at any time in the step, and each kinematic body that has a
  /// velocity, once and in any order. Others may be listed too, and are ignored. A body that
  /// the step woke must still be awake at its end.
  detail::Vector<BodyMotion> moved{};

  /// Each pair that touched or pushed at any time in the step and has a dynamic body from `moved`,
  /// in any order. A pair that the solver handles in pieces may be listed once for each. Pairs of
  /// sleepers may be left out: the core remembers them.
  detail::Vector<TouchingPair> touching{};

  /// Needed only if the solver turns a `CcdMode::Swept` body within a step. Each body's are in the
  /// order in which it passed them.
  detail::Vector<Waypoint> waypoints{};

  /// Needed only with `SolverTraits::sweeps`. Bodies of `moved` that may have gone past the middle
  /// of another dynamic body with no sweep against it, in any order. The core checks their paths.
  detail::Vector<BodyId> passers{};

  /// Needed only with `SolverTraits::sweeps`. Bodies of `moved` that the solver swept into the
  /// level and then made no contact for, in any order. The core steps them again.
  detail::Vector<BodyId> missed{};

  /// Bodies of `moved` that the solver threw, and that the adapter put back. The core warns of
  /// each.
  detail::Vector<BodyId> putBack{};
};

/// What the core will ask about. It may gate what an adapter records, never what it simulates.
struct EventInterest {
  /// Whether `describeContact` is called for every touching pair, and not only for new ones.
  bool stays{};

  bool operator==(const EventInterest&) const = default;
};

/// Why the core asks for a contact's points.
enum class ContactPhase {
  Start,
  Stay,
  Geometry,  ///< To check the step, whatever the `EventInterest`. The impulses are not read.
};

}  // namespace keel
