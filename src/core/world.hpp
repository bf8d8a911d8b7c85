// The data behind a PhysicsWorld. The functions that work on it are in each topic's own file.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/body_changes.hpp"
#include "core/diagnostics.hpp"
#include "core/material_users.hpp"
#include "core/scratch.hpp"
#include "core/state.hpp"
#include "core/step_clock.hpp"
#include "events/dispatcher.hpp"
#include "events/event_queue.hpp"
#include "keel/contact_hook.hpp"
#include "keel/field.hpp"
#include "keel/solver/adapter.hpp"
#include "math/bounds_tree.hpp"
#include "math/units.hpp"
#include "support/anchor.hpp"
#include "support/block_reserve.hpp"
#include "support/recent.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// What the world is in the middle of, which decides what it refuses.
enum class Activity {
  Idle,
  CallingBack,  ///< Running a listener or a visitor, which may write but not step.
  Solving,      ///< Running the solver or a field's law, which may only read.
};

struct Configuration;
class Helpers;
class Journal;

struct World : HookedObject {
  // The members of this group are fixed at creation, apart from the gravity in `options`.
  WorldOptions options;
  Dimension dimension{Dimension::Three};
  SiFactors si;
  SolverSettings settings;
  Capabilities capabilities;
  MaterialDesc defaultMaterial;
  const BodyHooks* hooks{};
  std::shared_ptr<const ContactRules> rules;  ///< Declared before the adapter, which refers to it.
  std::unique_ptr<SolverAdapter> adapter;
  SolverBodyAccess* bodyAccess{};
  SolverBodyTuningAccess* tuning{};
  SolverJointAccess* joints{};
  SolverStateAccess* solverState{};
  /// The address of the configuration identifies this world's own snapshots.
  std::shared_ptr<const Configuration> configuration;
  std::vector<std::byte> blankSolverState;  ///< The solver's saved state before the first body.

  // The game's own code, which the state refers to.
  std::map<std::string, FieldFunction, std::less<>> fieldLaws;
  ContactHook contactHook;

  State state;

  // Indexes and caches that are derived from `state`.
  BoundsTree sensors;
  MaterialUsers materialUsers;
  Recent<BodySettings> recentSettings;
  Recent<ColliderSpec> recentSpecs;
  std::array<SharedValue<MassProperties>, 8> recentMasses;

  // What the game is told. None of it affects the simulation.
  Vector<MovedBody> moved;  ///< The moved list, index for index with `state.active`.
  EventQueue events;
  Changes lastRestore;
  Journal* journal{};  ///< Null unless the world is being recorded.
  Diagnostics diagnostics;
  StepClock clock;
  Profiler* profiler{};
  bool pollsStays{};
  EventInterest interest;  ///< The event interest that the adapter was last given.

  ShapeRules shapeRules() const { return {si.length, capabilities.limits.smallestFeature}; }

  bool onlyAdded{true};  ///< The solver has been told of nothing but new bodies.
  bool hasHadSeams{};    ///< Unless this is set, no collider is concave.
  Activity activity{};
  /// The character whose moves are being made again. While it is set, `state` is a copy of a past
  /// one, and the solver hears of no write.
  BodyId rehearsed;
  mutable std::atomic<bool> sawConveyor{};  ///< A conveyor had a contact in this step.
  mutable std::atomic<int> readers{};       ///< See `ReadOnlyScope`.
  std::optional<Error> failure;             ///< Why the solver cannot go on.
  /// The objects that the solver refused when it failed, and so does not hold.
  Vector<BodyId> lostBodies;
  Vector<JointId> lostJoints;
  bool disposed{};
  Scratch scratch;
  std::shared_ptr<Helpers> helpers;       ///< Null if the world has one thread.
  std::unique_ptr<BlockReserve> reserve;  ///< Null unless the game has made room ahead.

  // The dispatcher is declared after the rest, so that listeners' destructors find that alive.
  Dispatcher dispatcher{events};

  // The anchor is declared last, so that no handle reaches a world that is partly destroyed.
  PhysicsWorld* owner{};
  Anchor anchor{this};
};

}  // namespace keel::detail
