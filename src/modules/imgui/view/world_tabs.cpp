// The World, Monitor and Log tabs.
#include <algorithm>
#include <array>
#include <cfloat>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include "form.hpp"
#include "properties.hpp"

namespace keel::detail::panel {
namespace {

void drawPhases(Form& form, const StepTimes& times) {
  const auto bar = [&](const char* label, double seconds) {
    const Form::Row row(form, label);
    const double share = times.total() > 0 ? seconds / times.total() : 0;
    ImGui::ProgressBar(static_cast<float>(share), {-FLT_MIN, 0},
                       (numberText(std::round(1e6 * seconds) / 1000) + " ms").c_str());
  };
  bar("Solver", times.solver());
  bar("Listeners", times[StepPhase::Listeners]);
  bar("Keel", times.keel());
  const Form::Nested nested("Keel");
  for (std::size_t index = 0; index < kStepPhaseCount; ++index) {
    const auto phase = static_cast<StepPhase>(index);
    if (phase != StepPhase::Solve && phase != StepPhase::Listeners)
      bar(toString(phase).data(), times[phase]);
  }
}

void drawCounts(Form& form) {
  const Statistics counts = form.world.statistics();
  form.fact("bodies", std::to_string(counts.bodies));
  {
    const Form::Nested nested("bodies");
    form.fact("awake", std::to_string(counts.awakeBodies));
    form.fact("asleep", std::to_string(counts.sleepingBodies));
  }
  form.fact("colliders", std::to_string(counts.colliders));
  form.fact("joints", std::to_string(counts.joints));
  form.fact("contacts", std::to_string(counts.contacts));
  form.fact("triggers", std::to_string(counts.triggers));
}

void drawHashes(Form& form) {
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, form.world.stateHash());
  form.fact("stateHash", digits.data());
  Monitor& monitor = form.model.session.monitor;
  if (const std::optional<std::uint32_t> checksum = monitor.checksum(form.world, false)) {
    return form.fact("checksum", std::to_string(*checksum));
  }
  const Form::Row row(form, "checksum");
  if (ImGui::Button("Work it out")) monitor.checksum(form.world, true);
}

// Draws a log, which follows the newest line unless the user has scrolled away. A click selects a
// line's body.
void drawLog(Form& form, const Log& log, bool isDiagnostics) {
  if (log.lines.empty()) ImGui::TextDisabled("None");
  const bool follows = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
  for (const LogLine& line : log.lines) {
    const ImVec4 color = !isDiagnostics ? ImGui::GetStyleColorVec4(ImGuiCol_Text)
                         : line.isError ? kErrorColor
                                        : kWarningColor;
    wrappedText(
        line.repeats > 1 ? line.text + " (" + std::to_string(line.repeats) + " times)" : line.text,
        color);
    if (line.body && ImGui::IsItemClicked()) form.model.select({line.body});
  }
  if (follows) ImGui::SetScrollHereY(1);
}

}  // namespace

void drawWorld(Form& form) {
  const WorldOptions& options = form.world.options();
  const auto setting = [](Vec3 gravity) {
    return [gravity](Stage& stage) {
      stage.made.push_back({.property = "gravity"});
      return stage.world.setGravity(gravity);
    };
  };
  if (Vec3 gravity = *options.gravity; form.edit("gravity", gravity, {0.05F * form.meter})) {
    form.model.editBoth(form.world, [&](const Stage& stage) {
      return std::vector<Change>{
          {{.property = "gravity"}, setting(*stage.world.options().gravity), setting(gravity)}};
    });
  }

  if (section("Fixed at creation")) {
    const SolverAdapter& adapter = form.world.adapter();
    form.fact("solver", std::string(adapter.name()) + " " + std::string(adapter.version()) +
                            (form.planar ? ", 2D" : ", 3D"));
    form.fact("units", numberText(options.units.metersPerLength) + " m, " +
                           numberText(options.units.kilogramsPerMass) + " kg");
    form.fact("solverIterations", std::to_string(options.solverIterations.value_or(0)));
    form.fact("subSteps", std::to_string(options.subSteps));
    form.fact("bounceThreshold", numberText(options.bounceThreshold.value_or(0)));
    form.fact("sleeping", options.sleeping.enabled
                              ? "after " + numberText(options.sleeping.seconds.value_or(0)) + " s"
                              : "off");
  }
  if (!section("Debug drawing")) return;
  constexpr std::array kLayers{"Shapes",   "Sensors",         "Characters", "Joints",  "Fields",
                               "Contacts", "Centres of mass", "Velocities", "Vehicles"};
  for (std::size_t index = 0; index < kLayers.size(); ++index) {
    const auto layer = static_cast<DebugLayer>(index);
    bool shown = form.model.layers.contains(layer);
    if (form.edit(kLayers[index], shown))
      shown ? form.model.layers.insert(layer) : form.model.layers.erase(layer);
  }
}

void drawMonitor(Form& form) {
  drawPlots(form);
  if (section("Phases")) drawPhases(form, form.model.session.monitor.smoothed);
  if (section("Counts")) drawCounts(form);
  if (section("Hashes")) drawHashes(form);
}

void drawLogs(Form& form) {
  DiagnosticLog& diagnostics = *form.model.diagnostics;
  const std::lock_guard lock(diagnostics.mutex);
  if (form.button("Clear")) diagnostics.log = form.model.session.monitor.events = {};
  text("Diagnostics");
  if (ImGui::BeginChild("diagnostics", {0, ImGui::GetContentRegionAvail().y / 4}, true))
    drawLog(form, diagnostics.log, true);
  ImGui::EndChild();
  text("Events, by step");
  if (ImGui::BeginChild("events", {}, true))
    drawLog(form, form.model.session.monitor.events, false);
  ImGui::EndChild();
}

}  // namespace keel::detail::panel
