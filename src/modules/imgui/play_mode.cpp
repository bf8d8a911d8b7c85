// Keeps the level, which is a second world that is never stepped, apart from the simulation.
#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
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

bool isMotion(const Stage& stage, const PanelEdit& edit) {
  constexpr std::array<std::string_view, 5> kMotion{"position", "rotation", "linearVelocity",
                                                    "angularVelocity", "sleeping"};
  const RigidBody body = stage.find<BodyDesc>(edit.object.body);
  return body.valid() && body.type() != BodyType::Static &&
         std::ranges::count(kMotion, edit.property) > 0;
}

// Where something that moves was put holds for that moment alone. But if its shape or its joints
// were fitted to that place, the whole pose lasts with them.
std::vector<Change> lastingAmong(const Stage& stage, const std::vector<Change>& changes) {
  std::vector<Change> lasting;
  std::ranges::copy_if(changes, std::back_inserter(lasting),
                       [&stage](const Change& change) { return !isMotion(stage, change.what); });
  if (lasting.empty()) return {};
  for (const Change& change : changes) {
    if (change.what.property != "position" || !isMotion(stage, change.what)) continue;
    lasting.push_back(change);
    lasting.push_back(changeOf(stage, change.what.object.body, &BodyDesc::rotation));
  }
  return lasting;
}

}  // namespace

// Every step that the timeline holds was recorded without the edit, the later ones too.
void Model::remember(const Stage& simulated, const History::Entry& made) {
  session.unsaved = session.unsaved || !made.inLevel.empty() || !session.level;
  const std::uint64_t step =
      std::max(simulated.world.stepCount(), session.timeline.span().value_or(PanelTimeline{}).last);
  std::vector<LastingEdit> latest;
  std::set<std::tuple<BodyId, JointId, MaterialId, FieldId, ColliderId, std::string_view>> replaced;
  const auto keyOf = [](const PanelEdit& what) {
    return std::tuple(what.object.body, what.object.joint, what.object.material, what.object.field,
                      what.collider, what.property);
  };
  for (const Change& change : lastingAmong(simulated, made.inWorld)) {
    latest.push_back({change.what, step, change.after});
    if (!change.what.property.empty()) replaced.insert(keyOf(change.what));
  }
  std::erase_if(session.lastingEdits,
                [&](const LastingEdit& edit) { return replaced.contains(keyOf(edit.what)); });
  session.lastingEdits.insert(session.lastingEdits.end(), latest.begin(), latest.end());
}

Result<> Model::scrubTo(PhysicsWorld& world, std::uint64_t step) {
  Result<Snapshot> wanted = session.timeline.find(world, step, options.timelineBytes);
  const bool isLevel = wanted && session.level && wanted->stepCount() == session.level->stepCount();
  const Result<RestoreReport> restored =
      restoreInto(world, isLevel ? session.level->createSnapshot() : wanted);
  if (!restored) return restored.error();
  // One whose object is not there yet fails, and is passed over.
  Stage simulated = simulation(world);
  std::vector<PanelEdit> cameAndWent;
  for (const LastingEdit& edit : session.lastingEdits) {
    if (isLevel || edit.step < world.stepCount()) continue;
    simulated.made.clear();
    if (edit.set(simulated) && edit.what.property.empty())
      cameAndWent.insert(cameAndWent.end(), simulated.made.begin(), simulated.made.end());
  }
  if (isLevel) session.history.followLevel();
  followSelection(world);
  session.timeline.noteRestored(world);
  paused = true;
  session.notedStep = world.stepCount();
  if (options.onRestore) options.onRestore(*restored);
  report(cameAndWent, PanelEditCause::Redo);
  return {};
}

Result<> Model::stop(PhysicsWorld& world) {
  if (!session.level)
    return Error{ErrorCode::InvalidState, "stop: the panel keeps no level; see keepLevel"};
  const Result<RestoreReport> restored = restoreInto(world, session.level->createSnapshot());
  if (!restored) return restored.error();
  paused = true;
  stepWanted = false;
  session.timeline = {};
  session.notedStep.reset();
  session.lastingEdits.clear();
  session.history.followLevel();
  followSelection(world);
  session.aliases = {};
  if (options.onRestore) options.onRestore(*restored);
  return {};
}

void Model::keepPoses(PhysicsWorld& world) {
  const Stage kept = *level();
  const std::vector<BodyId> chosen = selectedBodies(world);
  const Origin origin = kept.world.origin();
  History::Entry entry;
  const auto take = [&](BodyId key, auto field, auto value) {
    entry.inLevel.push_back(changeOf(kept, key, field));
    entry.inLevel.back().after = setterOf(key, field, value, origin);
  };
  for (const BodyId id : chosen.empty() ? world.bodies() : chosen) {
    const BodyId key = session.aliases.keyOf(id);
    const RigidBody authored = kept.world.body(key);
    if (!authored.valid() || (chosen.empty() && authored.type() != BodyType::Dynamic)) continue;
    const Pose pose = world.body(id).pose();
    const Vec3 position = pose.position + shiftBetween(world.origin(), origin);
    if (position != authored.position()) take(key, &BodyDesc::position, position);
    if (pose.rotation != authored.rotation() && !world.character(id).valid())
      take(key, &BodyDesc::rotation, pose.rotation);
  }
  if (!entry.inLevel.empty()) edit(world, std::move(entry));
}

}  // namespace detail::panel

Result<> TuningPanel::keepLevel(const PhysicsWorld& world, PhysicsWorld spare) {
  const Result<RestoreReport> copied = detail::panel::restoreInto(spare, world.createSnapshot());
  if (!copied) return copied.error();
  auto& session = model_->session;
  session.level = std::move(spare);
  session.selection.clear();
  session.history = {};
  session.aliases = {};
  session.timeline = {};
  session.plot = {};
  session.viewport = {};
  session.notedStep.reset();
  session.lastingEdits.clear();
  return {};
}

const PhysicsWorld* TuningPanel::level() const {
  return model_->session.level ? &*model_->session.level : nullptr;
}

Result<> TuningPanel::stop(PhysicsWorld& world) { return model_->stop(world); }

}  // namespace keel
