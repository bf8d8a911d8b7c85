// TuningPanel's transport, selection and other plain calls.
#include <algorithm>
#include <cmath>
#include <utility>

#include "model.hpp"

namespace keel {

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
  if (last) session.monitor.noteStep(world);
  session.plot.follow(model_->selected(), session.timeline);
  session.plot.noteStep(world);
  if (model_->recordsTimeline) session.timeline.capture(world, model_->options.timelineBytes);
  session.viewport.applyPull(world);
}

std::function<void(const Diagnostic&)> TuningPanel::diagnosticSink() const {
  return [shared = model_->diagnostics](const Diagnostic& diagnostic) {
    const std::lock_guard lock(shared->mutex);
    shared->log.add(
        {std::string(diagnostic.message), diagnostic.body, diagnostic.severity == Severity::Error});
  };
}

PanelSelection TuningPanel::selection() const { return model_->selected(); }
std::span<const PanelSelection> TuningPanel::selections() const {
  return model_->session.selection;
}
void TuningPanel::selectAll(std::span<const PanelSelection> objects) { model_->selectAll(objects); }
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
  model_->confirmLeaving("There are edits that are not saved.", std::move(then));
}

std::string_view TuningPanel::hoveredControl() const { return model_->hovered; }

void TuningPanel::clear() {
  model_->session = {};
  const std::lock_guard lock(model_->diagnostics->mutex);
  model_->diagnostics->log = {};
}

}  // namespace keel
