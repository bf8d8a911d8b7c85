// The order of a restore.
//
// A snapshot of this world's own is trusted. Any other is checked in full first, and since a solver
// can judge its part only once the objects match, a refusal from it is undone from a backup.

#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "core/access.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/falling.hpp"
#include "kinds/joints/joints.hpp"
#include "shapes/shared_geometry.hpp"
#include "snapshot/reconcile.hpp"
#include "snapshot/snapshots.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

bool checkPoints(const Image& image, std::size_t most, Checker& check) {
  std::set<std::tuple<const ConvexHull*, float, float, float>> hulls;
  std::size_t count = 0;
  for (const SavedCollider& collider : image.colliders) {
    const Vec3 scale = collider.desc.scale;
    visitGeometry(collider.desc.shape, [&]<class Geometry>(const Geometry& geometry) {
      if constexpr (std::is_same_v<Geometry, ConvexHull>) {
        if (!std::isfinite(length(scale)) ||
            !hulls.emplace(&geometry, scale.x, scale.y, scale.z).second)
          return;
      }
      if constexpr (requires { geometry.points; }) count += geometry.points.size();
    });
  }
  return count <= most ||
         check.refuse(ErrorCode::LimitExceeded, "the snapshot",
                      "has colliders of {} points in all; maxPoints allows {}", count, most);
}

bool checkCanRestore(const World& world, const SnapshotData* data, const RestoreOptions& options,
                     Checker& check) {
  if (!checkIdle(world, check) || (world.disposed && !checkCanWrite(world, check))) return false;
  if (data == nullptr)
    return check.invalid("snapshot", "is empty; it must have been captured or read");
  return check.enumerator("mode", options.mode, Restore::Portable) &&
         checkSameSpace(data->configuration(), *world.configuration, check) &&
         (options.mode == Restore::Portable || checkCanRestoreExactly(world, *data, check)) &&
         (!data->image || checkPoints(*data->image, options.maxPoints, check));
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
  if (!reconcile(world, target, exact ? Rebuild::WhatDiffers : Rebuild::Everything, check))
    return false;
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

template <class F>
void forEachTable(State& state, F&& visit) {
  visit(state.bodies);
  visit(state.colliders);
  visit(state.joints);
  visit(state.materials);
  visit(state.fields);
}

void findDiscardedColliders(const State& from, const State& target,
                            std::vector<ColliderId>& found) {
  found.clear();
  from.colliders.forEachDifference(target.colliders,
                                   [&found](const ColliderRecord* a, const ColliderRecord* b) {
                                     if (a != nullptr && (b == nullptr || b->id != a->id))
                                       found.push_back(a->id);
                                   });
}

// Last, because a listener's destructor may do anything.
void forgetOtherTimeline(World& world, const RestoreOptions& options) {
  const Changes& changes = world.lastRestore;
  world.moved.clear();
  world.events.clear();
  for (const BodyId id : changes.discarded) {
    world.dispatcher.retire(sourceOf(id));
    if (!options.rewindIds) world.diagnostics.forget(id);
  }
  for (const JointId id : changes.discardedJoints) world.dispatcher.retire(sourceOf(id));
  for (const ColliderId id : world.scratch.discardedColliders)
    world.dispatcher.retire(sourceOf(id));
  const ScopedValue releasing(world.activity, Activity::CallingBack);
  world.dispatcher.forgetPast();
}

// What adding the objects one by one would have done.
void welcome(World& world, const Configuration& saved, Checker& check) {
  const State& state = world.state;
  state.materials.forEach(
      [&](const MaterialRecord& each) { warnOfUnapplied(world, check, *each.desc); });
  state.bodies.forEach([&](const BodyRecord& body) {
    warnOfOddities(world, check, body);
    warnIfLopsided(world, check, body.id);
  });
  check.about({});
  if (saved.destroyBelowHeight != world.options.destroyBelowHeight) noticeFallenSleepers(world);
}

void restore(World& world, const SnapshotData& data, const RestoreOptions& options,
             Checker& check) {
  const bool isOwn = data.origin == world.configuration;
  std::optional<State> checked = isOwn ? std::nullopt : stateFrom(*data.toImage(), world, check);
  if (!check.ok()) return;
  if (checked && data.origin) checked->levelStamp = data.state.levelStamp;
  const State& target = isOwn ? data.state : *checked;

  findChanges(world.state, target, world.scratch.changes);
  findDiscardedColliders(world.state, target, world.scratch.discardedColliders);
  std::array<std::uint64_t, 5> serials{};
  std::size_t table = 0;
  forEachTable(world.state, [&](const auto& each) { serials[table++] = each.serial(); });

  if (!(isOwn ? apply : applyOrUndo)(world, target, data, options.mode, check)) return;

  if (!isOwn) welcome(world, data.configuration(), check);

  table = 0;
  if (!options.rewindIds)
    forEachTable(world.state, [&](auto& each) { each.skipSerials(serials[table++]); });
  world.scratch.changes.moved = world.scratch.restorePlan.placed;
  std::swap(world.lastRestore, world.scratch.changes);
  if (world.recording != nullptr) recordRestore(*world.recording, data, options);
  forgetOtherTimeline(world, options);
}

}  // namespace

bool checkCanRestoreExactly(const World& world, const SnapshotData& data, Checker& check) {
  if (world.solverState == nullptr) {
    return check.refuse(ErrorCode::Unsupported, "mode",
                        "is Exact, which the {} adapter does not support; use Restore::Portable, "
                        "or a replay that begins before the first step",
                        world.adapter->name());
  }
  return data.origin == world.configuration ||
         (checkSameSolver(data.configuration(), *world.configuration, check) &&
          (data.hasSolverPart || check.refuse(ErrorCode::Incompatible, "the snapshot",
                                              "has no solver part, so use Restore::Portable")));
}

Result<RestoreReport> restoreSnapshot(World& world, const Snapshot& snapshot,
                                      const RestoreOptions& options) {
  Checker check("restoreSnapshot", world.dimension);
  const SnapshotData* data = SnapshotAccess::read(snapshot);
  if (checkCanRestore(world, data, options, check)) restore(world, *data, options, check);
  if (const Result<> outcome = conclude(world, check); !outcome) return outcome.error();
  const Changes& changes = world.lastRestore;
  return RestoreReport{changes.revived, changes.discarded, changes.moved, changes.revivedJoints,
                       changes.discardedJoints};
}

}  // namespace keel::detail
