// Keeps the level, which is a second world that is never stepped, apart from the simulation.
#include <algorithm>
#include <utility>

#include "model.hpp"

namespace keel {
namespace detail::panel {
namespace {

Result<RestoreReport> restoreInto(PhysicsWorld& world, const Result<Snapshot>& snapshot) {
  if (!snapshot) return snapshot.error();
  const bool exact = world.capabilities().features.contains(Feature::ExactRestore);
  return world.restoreSnapshot(*snapshot, {exact ? Restore::Exact : Restore::Portable, false});
}

// Where something that moves was put holds for that moment alone.
bool isMomentary(const PhysicsWorld& world, const PanelEdit& edit) {
  constexpr std::array<std::string_view, 5> kMotion{"position", "rotation", "linearVelocity",
                                                    "angularVelocity", "sleeping"};
  const RigidBodyView body = world.body(edit.object.body);
  return body.valid() && body.type() != BodyType::Static &&
         std::ranges::count(kMotion, edit.property) > 0;
}

Setter placing(std::vector<std::pair<BodyId, Pose>> poses) {
  return [poses = std::move(poses)](PhysicsWorld& world) -> Result<> {
    for (const auto& entry : poses) {
      if (Result<> placed =
              world.body(entry.first).teleport(entry.second.position, entry.second.rotation);
          !placed)
        return placed;
    }
    return {};
  };
}

}  // namespace

void Model::remember(const PhysicsWorld& world, const History::Entry& made) {
  PanelEdit what = made.what;
  what.cause = {};
  if (!made.after || isMomentary(world, what)) return;
  std::uint64_t step = world.stepCount();
  const auto earlier = std::ranges::find(session.lastingEdits, what, &LastingEdit::what);
  if (earlier != session.lastingEdits.end()) {
    step = std::max(step, earlier->step);
    session.lastingEdits.erase(earlier);
  }
  session.lastingEdits.push_back({what, step, made.after});
}

Result<> Model::scrubTo(PhysicsWorld& world, std::uint64_t step) {
  Result<Snapshot> wanted = session.timeline.find(world, step, options.timelineBytes);
  const bool isLevel = wanted && session.level && wanted->stepCount() == session.level->stepCount();
  const Result<RestoreReport> report =
      restoreInto(world, isLevel ? session.level->createSnapshot() : wanted);
  if (!report) return report.error();
  // One whose object is not there yet fails, and is passed over.
  for (const LastingEdit& edit : session.lastingEdits) {
    if (!isLevel && edit.step >= world.stepCount()) edit.set(world);
  }
  session.timeline.noteRestored(world);
  paused = true;
  session.notedStep = world.stepCount();
  if (options.onRestore) options.onRestore(*report);
  return {};
}

Result<> Model::stop(PhysicsWorld& world) {
  if (!session.level)
    return Error{ErrorCode::InvalidState, "stop: the panel keeps no level; see keepLevel"};
  const Result<RestoreReport> report = restoreInto(world, session.level->createSnapshot());
  if (!report) return report.error();
  paused = true;
  stepWanted = false;
  session.timeline = {};
  session.notedStep.reset();
  session.lastingEdits.clear();
  if (options.onRestore) options.onRestore(*report);
  return {};
}

void Model::keepPoses(PhysicsWorld& world) {
  PhysicsWorld& level = *session.level;
  if (world.origin() != level.origin()) {
    session.error = "The origin has been shifted since the level was kept.";
    return;
  }
  const BodyId chosen = session.selection.body;
  std::vector<std::pair<BodyId, Pose>> before;
  std::vector<std::pair<BodyId, Pose>> after;
  for (const BodyId id : chosen ? std::vector{chosen} : level.bodies()) {
    const RigidBody authored = level.body(id);
    const RigidBody simulated = world.body(id);
    if (!authored.valid() || !simulated.valid() || authored.type() != BodyType::Dynamic ||
        authored.pose() == simulated.pose())
      continue;
    before.emplace_back(id, authored.pose());
    after.emplace_back(id, simulated.pose());
  }
  if (before.empty()) return;
  edit(world, {.what = {.object = {chosen}, .property = "pose"},
               .before = {},
               .after = {},
               .levelBefore = placing(std::move(before)),
               .levelAfter = placing(std::move(after))});
}

}  // namespace detail::panel

Result<> TuningPanel::keepLevel(const PhysicsWorld& world, PhysicsWorld spare) {
  const Result<RestoreReport> copied = detail::panel::restoreInto(spare, world.createSnapshot());
  if (!copied) return copied.error();
  model_->session.level = std::move(spare);
  return {};
}

const PhysicsWorld* TuningPanel::level() const {
  return model_->session.level ? &*model_->session.level : nullptr;
}

Result<> TuningPanel::stop(PhysicsWorld& world) { return model_->stop(world); }

}  // namespace keel
