// The order of a restore.
//
// A snapshot of this world's own is trusted. Any other is checked in full first, and since a solver
// can judge its part only once the objects match, a refusal from it is undone from a backup.

#include <array>

#include "core/access.hpp"
#include "core/journal.hpp"
#include "snapshot/reconcile.hpp"
#include "snapshot/snapshots.hpp"
#include "support/allowance.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

bool checkCost(const SnapshotData& data, const RestoreOptions& options, Checker& check) {
  const std::uint64_t points = pointsToBuild(*data.image);
  const std::size_t most = kPointAllowance.resolve(options.maxPoints, data.storedBytes);
  return points <= most ||
         check.refuse(ErrorCode::LimitExceeded, "the snapshot",
                      "has colliders of {} points in all; maxPoints allows {}", points, most);
}

bool checkCanRestore(const World& world, const SnapshotData* data, const RestoreOptions& options,
                     Checker& check) {
  if (!checkIdle(world, check) || (world.disposed && !checkCanWrite(world, check))) return false;
  if (data == nullptr)
    return check.invalid("snapshot", "is empty; it must have been captured or read");
  return check.enumerator("mode", options.mode, Restore::Incremental) &&
         checkSameSpace(data->configuration(), *world.configuration, check) &&
         (options.mode != Restore::Exact || checkCanRestoreExactly(world, *data, check)) &&
         (!data->image || checkCost(*data, options, check));
}

bool acceptSolverPart(World& world, const SnapshotData& data, Checker& check) {
  const Result<> checked = world.solverState->checkState(data.solverPart);
  return checked.ok() || check.refuse(checked.error().code, "the solver part",
                                      "was refused: {}; Restore::Portable does without it",
                                      checked.error().message);
}

bool apply(World& world, const State& target, const SnapshotData& data, Restore mode,
           Checker& check) {
  const bool exact = mode == Restore::Exact;
  const Rebuild inexactly = mode == Restore::Portable ? Rebuild::Everything : Rebuild::WhatMoved;
  if (!reconcile(world, target, exact ? Rebuild::WhatDiffers : inexactly, check)) return false;
  if (!exact) return true;
  if (data.origin != world.configuration && !acceptSolverPart(world, data, check)) return false;
  world.solverState->restoreState(data.solverPart);
  return true;
}

bool applyOrUndo(World& world, const State& target, const SnapshotData& data, Restore mode,
                 Checker& check) {
  const std::optional<Error> failure = world.failure;
  SnapshotData backup;
  if (failure) {
    backup.state = world.state;
  } else {
    captureInto(world, backup);
  }
  if (apply(world, target, data, mode, check)) return true;
  apply(world, backup.state, backup, backup.hasSolverPart ? Restore::Exact : Restore::Portable,
        check);
  if (failure) world.failure = failure;
  return false;
}

// Drops the events that a restore makes obsolete, and has listeners follow their objects. It runs
// last, because a listener's destructor may do anything.
void followWithListeners(World& world, const RestoreOptions& options) {
  Changes& changes = world.lastRestore;
  world.moved.clear();
  world.events.clear();
  for (const Source source : changes.discardedSources) world.dispatcher.retire(source);
  for (const BodyId id : changes.discarded) {
    if (!options.rewindIds) world.diagnostics.forget(id);
  }
  const ScopedValue releasing(world.activity, Activity::CallingBack);
  sortUnique(changes.revivedSources);
  world.dispatcher.followRestore(changes.revivedSources);
}

void restore(World& world, const SnapshotData& data, const RestoreOptions& options,
             Checker& check) {
  const Zone zone(world.profiler, "keel::restoreSnapshot");
  const ReserveScope drawing(world.reserve.get());
  const bool isOwn = data.origin == world.configuration;
  std::optional<State> checked = isOwn ? std::nullopt : stateFrom(*data.toImage(), world, check);
  if (!check.ok()) return;
  if (checked && data.origin) checked->levelStamp = data.state.levelStamp;
  const State& target = isOwn ? data.state : *checked;

  Changes& changes = world.scratch.changes;
  changes.revivedSources.clear();
  changes.discardedSources.clear();
  std::array<std::uint64_t, AllKinds::kCount> serials{};
  std::size_t index = 0;
  AllKinds::forEach([&](auto kind) {
    kind.listChanges(world.state, target, changes);
    serials[index++] = kind.table(world.state).serial();
  });

  if (!(isOwn ? apply : applyOrUndo)(world, target, data, options.mode, check)) return;

  index = 0;
  AllKinds::forEach([&](auto kind) {
    const std::uint64_t serial = serials[index++];
    if (!options.rewindIds && kind.kGameSeesIds) kind.editTable(world.state).skipSerials(serial);
    if (!isOwn) kind.afterLoading(world, check, data.configuration());
    check.about({});
  });
  changes.moved = world.scratch.restorePlan.placed;
  std::swap(world.lastRestore, changes);
  if (world.journal != nullptr) world.journal->addRestore(data, options);
  followWithListeners(world, options);
}

}  // namespace

bool checkCanRestoreExactly(const World& world, const SnapshotData& data, Checker& check) {
  if (world.solverState == nullptr) {
    return check.refuse(ErrorCode::Unsupported, "mode",
                        "is Exact, which the {} adapter does not support; use Restore::Portable, "
                        "or a replay that begins before the first step",
                        world.adapter->name());
  }
  return (data.origin == world.configuration ||
          checkSameSolver(data.configuration(), *world.configuration, check)) &&
         (data.hasSolverPart || check.refuse(ErrorCode::Incompatible, "the snapshot",
                                             "has no solver part, so use Restore::Portable"));
}

}  // namespace keel::detail

keel::Result<keel::RestoreReport> keel::PhysicsWorld::restoreSnapshot(
    const Snapshot& snapshot, const RestoreOptions& options) {
  using namespace detail;
  World& world = worldOf(*this);
  Checker check("restoreSnapshot", world.dimension);
  const SnapshotData* data = SnapshotAccess::read(snapshot);
  if (checkCanRestore(world, data, options, check)) restore(world, *data, options, check);
  if (const Result<> outcome = conclude(world, check); !outcome) return outcome.error();
  const Changes& changes = world.lastRestore;
  return RestoreReport{changes.revived, changes.discarded, changes.moved, changes.revivedJoints,
                       changes.discardedJoints};
}
