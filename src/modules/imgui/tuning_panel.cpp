// All of TuningPanel but `draw`.
#include <algorithm>
#include <cmath>
#include <utility>

#include "model.hpp"

namespace keel {
namespace detail::panel {

bool Model::show(const Result<>& outcome) {
  session.error = outcome.error().message;
  return outcome.ok();
}

// An object that the simulation has removed is still in the level.
bool Model::make(PhysicsWorld& world, const History::Entry& entry) {
  const bool isOfLevel = session.level && entry.levelAfter;
  if (isOfLevel && !show(entry.levelAfter(*session.level))) return false;
  const Result<> set = entry.after ? entry.after(world) : Result<>();
  if (!(isOfLevel && set.error().code == ErrorCode::StaleHandle) && !show(set)) {
    if (isOfLevel) entry.levelBefore(*session.level);
    return false;
  }
  remember(world, entry);
  session.unsaved = session.unsaved || isOfLevel || !session.level;
  return true;
}

void Model::edit(PhysicsWorld& world, History::Entry entry) {
  if (!make(world, entry)) return;
  const PanelEdit made = entry.what;
  session.history.add(std::move(entry), options.undoDepth);
  if (options.onEdit) options.onEdit(made);
}

bool Model::applyHistory(PhysicsWorld& world, PanelEditCause cause) {
  PanelEdit made;
  const bool applied = session.history.apply(cause, [&](const History::Entry& entry) {
    made = entry.what;
    return make(world, entry);
  });
  if (applied && options.onEdit) options.onEdit(made);
  return applied;
}

void Model::save(PhysicsWorld& world, std::function<void()> then, bool wasAsked) {
  PhysicsWorld& saved = session.level ? *session.level : world;
  session.question.reset();
  if (std::string loss = options.beforeSave && !wasAsked ? options.beforeSave(saved) : "";
      !loss.empty()) {
    session.question = Question{std::move(loss), true, std::move(then)};
  } else if (show(options.onSave(saved))) {
    session.unsaved = false;
    if (then) then();
  }
}

void Model::select(PanelSelection wanted) {
  const std::array ids{wanted.body.bits(), wanted.joint.bits(), wanted.material.bits(),
                       wanted.field.bits()};
  const auto* first = std::ranges::find_if(ids, [](std::uint64_t id) { return id != 0; });
  session.selection = {};
  session.error.clear();
  if (first == ids.end()) return;
  session.listed = static_cast<ObjectKind>(first - ids.begin());
  session.selection = selectionOf(session.listed, *first);
  session.revealsSelection = true;
}

}  // namespace detail::panel

TuningPanel::TuningPanel(PanelOptions options) : model_(std::make_unique<detail::panel::Model>()) {
  model_->options = std::move(options);
}

TuningPanel::TuningPanel(TuningPanel&& other) noexcept = default;
TuningPanel& TuningPanel::operator=(TuningPanel&& other) noexcept = default;
TuningPanel::~TuningPanel() = default;

void TuningPanel::noteStep(PhysicsWorld& world) {
  auto& session = model_->session;
  const std::optional<std::uint64_t> last = std::exchange(session.notedStep, world.stepCount());
  if (world.disposed() || last == world.stepCount()) return;
  world.collectTimings(true);
  if (last) session.monitor.noteStep(world, session.selection.body);
  if (model_->recordsTimeline) session.timeline.capture(world, model_->options.timelineBytes);
}

std::function<void(const Diagnostic&)> TuningPanel::diagnosticSink() const {
  return [shared = model_->diagnostics](const Diagnostic& diagnostic) {
    const std::lock_guard lock(shared->mutex);
    shared->log.add(
        {std::string(diagnostic.message), diagnostic.body, diagnostic.severity == Severity::Error});
  };
}

PanelSelection TuningPanel::selection() const { return model_->session.selection; }
void TuningPanel::select(PanelSelection selection) { model_->select(selection); }

DebugDrawOptions TuningPanel::drawOptions() const {
  return {.layers = model_->layers, .highlighted = selection().body};
}

bool TuningPanel::undo(PhysicsWorld& world) {
  return model_->applyHistory(world, PanelEditCause::Undo);
}
bool TuningPanel::redo(PhysicsWorld& world) {
  return model_->applyHistory(world, PanelEditCause::Redo);
}
bool TuningPanel::paused() const { return model_->paused; }

void TuningPanel::setPaused(bool paused) {
  model_->paused = paused;
  model_->stepWanted = false;
}

bool TuningPanel::takeSingleStep() { return std::exchange(model_->stepWanted, false); }
float TuningPanel::timeScale() const { return model_->timeScale; }

void TuningPanel::setTimeScale(float scale) {
  if (!std::isnan(scale)) model_->timeScale = std::clamp(scale, 0.01F, 4.0F);
}

std::optional<PanelTimeline> TuningPanel::timeline() const {
  return model_->session.timeline.span();
}
Result<> TuningPanel::scrubTo(PhysicsWorld& world, std::uint64_t step) {
  return model_->scrubTo(world, step);
}

bool TuningPanel::unsaved() const { return model_->session.unsaved; }

void TuningPanel::confirmLeaving(std::function<void()> then) {
  if (!unsaved()) return then();
  model_->session.question = {"There are edits that are not saved.", false, std::move(then)};
}

std::string_view TuningPanel::hoveredControl() const { return model_->hovered; }

void TuningPanel::clear() {
  model_->session = {};
  const std::lock_guard lock(model_->diagnostics->mutex);
  model_->diagnostics->log = {};
}

}  // namespace keel
