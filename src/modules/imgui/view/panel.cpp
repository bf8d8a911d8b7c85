// TuningPanel::draw: the transport, the timeline and the tabs.
#include <cfloat>

#include "form.hpp"

namespace keel {
namespace detail::panel {
namespace {

void drawTransport(Form& form) {
  Model& model = form.model;
  if (ImGui::Button(model.paused ? "Play###run" : "Pause###run",
                    {ImGui::CalcTextSize(" Pause ").x + ImGui::GetFrameHeight() / 2, 0})) {
    model.paused = !model.paused;
    model.stepWanted = false;
  }
  form.name(model.paused ? "Play" : "Pause");
  ImGui::SameLine();
  if (form.button("Step")) model.paused = model.stepWanted = true;

  ImGui::SameLine();
  if (form.button("Undo", model.session.history.canUndo()))
    model.applyHistory(form.world, PanelEditCause::Undo);
  ImGui::SameLine();
  if (form.button("Redo", model.session.history.canRedo()))
    model.applyHistory(form.world, PanelEditCause::Redo);
  if (model.options.onSave) {
    ImGui::SameLine();
    if (ImGui::Button(model.session.unsaved ? "Save*###save" : "Save###save"))
      model.save(form.world);
    form.name("Save");
  }
  if (model.options.onReload) {
    ImGui::SameLine();
    if (form.button("Reload")) model.askToReload("There are edits that are not saved.");
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderFloat("##speed", &model.timeScale, 0.01F, 4, "%.2fx",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  form.name("speed");
  tooltip("Speed");
}

void drawLevelControls(Form& form) {
  Model& model = form.model;
  const bool hasRun = !model.isAuthored(form.world);
  if (form.button("Stop", hasRun)) model.show(model.stop(form.world));
  tooltip("Go back to the level, with your edits");
  ImGui::SameLine();
  if (form.button("Keep poses", hasRun)) model.keepPoses(form.world);
  tooltip(
      "Put the simulated poses of the selected bodies, or else of every dynamic one, in the level");
  ImGui::SameLine();
  ImGui::TextDisabled("%s", hasRun ? "Save writes the level." : "This is the level.");
}

// The answer may call the host, which may clear the panel. So the question is taken out first.
void drawQuestion(Form& form) {
  Model& model = form.model;
  const Question question = *model.session.question;
  wrappedText(question.text, kErrorColor);
  const bool saves =
      model.options.onSave && form.button(question.isAboutSaving ? "Save anyway" : "Save them");
  if (model.options.onSave) ImGui::SameLine();
  const bool discards = !question.isAboutSaving && form.button("Discard them");
  if (!question.isAboutSaving) ImGui::SameLine();
  if (form.button("Cancel") || discards) model.session.question.reset();
  if (saves) model.save(form.world, question.then, question.text);
  if (discards) question.then();
}

void drawTimeline(Form& form) {
  Model& model = form.model;
  Timeline& timeline = model.session.timeline;
  if (ImGui::Checkbox("##records", &model.recordsTimeline)) timeline = {};
  form.name("record");
  tooltip("Record the timeline");
  ImGui::SameLine();

  const std::optional<PanelTimeline> held = timeline.span();
  std::uint64_t step = form.world.stepCount();
  const PanelTimeline span = held.value_or(PanelTimeline{step, step});
  const Unavailable empty(held ? ""
                          : model.recordsTimeline
                              ? "No step that fits the memory budget has been recorded."
                              : "Recording is off.");
  const bool exact = form.can.features.contains(Feature::ExactRestore);
  const std::string format = "step %llu  (" +
                             numberText(static_cast<double>(span.bytes >> 17) / 8) +
                             (exact ? " MiB)" : " MiB, approximate)");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::SliderScalar("##timeline", ImGuiDataType_U64, &step, &span.first, &span.last,
                          format.c_str())) {
    model.show(model.scrubTo(form.world, step));
  }
  model.paused = model.paused || ImGui::IsItemActive();
  form.name("timeline");
}

void drawTab(Form& form, const char* title, void (*draw)(Form&)) {
  const bool open = ImGui::BeginTabItem(title);
  form.name(title);
  if (!open) return;

  // The error goes below the tab, so that it moves no control from under the pointer.
  const std::string error = form.model.session.error;
  const float width = ImGui::GetContentRegionAvail().x;
  const float footer =
      ImGui::CalcTextSize(error.data(), error.data() + error.size(), false, width).y +
      ImGui::GetStyle().ItemSpacing.y;
  if (ImGui::BeginChild("tab", {0, error.empty() ? 0 : -footer})) draw(form);
  ImGui::EndChild();
  if (!error.empty()) wrappedText(error, kErrorColor);
  ImGui::EndTabItem();
}

}  // namespace
}  // namespace detail::panel

void TuningPanel::draw(PhysicsWorld& world) {
  namespace panel = detail::panel;
  if (world.disposed()) return ImGui::TextDisabled("The world is disposed.");
  noteStep(world);

  ImGui::PushID("keel");
  panel::Form form(*model_, world);
  panel::useEditingKeys(*model_, world);
  panel::drawTransport(form);
  if (const std::string& error = model_->session.fileError; !error.empty())
    panel::wrappedText(error, panel::kErrorColor);
  if (model_->session.question) panel::drawQuestion(form);
  if (model_->session.level) panel::drawLevelControls(form);
  if (model_->options.timelineBytes > 0) panel::drawTimeline(form);
  if (ImGui::BeginTabBar("tabs")) {
    panel::drawTab(form, "Objects", panel::drawObjects);
    panel::drawTab(form, "World", panel::drawWorld);
    panel::drawTab(form, "Monitor", panel::drawMonitor);
    panel::drawTab(form, "Log", panel::drawLogs);
    ImGui::EndTabBar();
  }
  ImGui::PopID();
  if (!ImGui::IsAnyItemActive()) model_->session.history.endGesture();
  model_->reloadIfDue();
}

}  // namespace keel
