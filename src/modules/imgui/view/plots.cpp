// The plots of the Monitor tab: step times, and a value of the selection over the timeline.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "form.hpp"

namespace keel::detail::panel {
namespace {

void plotStepTimes(const std::vector<float>& samples) {
  const float peak = samples.empty() ? 0 : *std::ranges::max_element(samples);
  ImGui::Text("Step time");
  ImGui::SameLine();
  ImGui::TextDisabled("%.3g ms, at most %.3g", samples.empty() ? 0.0 : samples.back(),
                      static_cast<double>(peak));
  ImGui::PlotLines("##times", samples.data(), static_cast<int>(samples.size()), 0, nullptr, 0,
                   (std::max)(peak * 1.1F, FLT_MIN),
                   {ImGui::GetContentRegionAvail().x, 4 * ImGui::GetTextLineHeight()});
}

// The least and the greatest of some values, which passes over NaN.
struct Spread {
  float low{kInfinity}, high{-kInfinity};

  bool empty() const { return low > high; }
  void add(float value) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
};

bool chooseQuantity(Form& form) {
  const std::vector<Quantity> all = quantitiesOf(form.world, form.model.selected());
  if (all.empty()) return false;
  std::vector<Choice> choices;
  choices.reserve(all.size());
  for (const Quantity each : all)
    choices.push_back({kQuantityNames[static_cast<std::size_t>(each)]});
  auto index = static_cast<std::size_t>(std::ranges::find(all, form.model.plotted) - all.begin()) %
               all.size();
  form.choose("plot", index, choices);
  form.model.plotted = all[index];
  return true;
}

// Each column of pixels shows the spread of its steps, so that a spike of one step is not lost.
void drawCurve(const std::vector<Spread>& columns, Spread all, ImVec2 corner, float height) {
  const float margin = (std::max)(all.high - all.low, 1e-6F) / 10;
  const auto rowOf = [&](float value) {
    return corner.y + height * (all.high + margin - value) / (all.high - all.low + 2 * margin);
  };
  std::vector<ImVec2> points;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at].empty()) continue;
    const float x = corner.x + static_cast<float>(at);
    points.emplace_back(x, rowOf(columns[at].low));
    if (columns[at].high > columns[at].low) points.emplace_back(x, rowOf(columns[at].high));
  }
  for (std::size_t at = 1; at < points.size(); ++at)
    ImGui::GetWindowDrawList()->AddLine(points[at - 1], points[at],
                                        ImGui::GetColorU32(ImGuiCol_PlotLines));
}

void plotSelection(Form& form) {
  Model& model = form.model;
  model.session.plot.follow(model.selected(), model.session.timeline);
  const std::deque<Plot::Sample>& samples = model.session.plot.samples();
  const std::uint64_t now = form.world.stepCount();
  const std::optional<PanelTimeline> held = model.session.timeline.span();
  const PanelTimeline span =
      held.value_or(samples.empty() ? PanelTimeline{now, now}
                                    : PanelTimeline{samples.front().step, samples.back().step});
  const auto steps = static_cast<float>((std::max)(span.last - span.first, std::uint64_t{1}));
  const ImVec2 size{(std::max)(ImGui::GetContentRegionAvail().x, 2.0F),
                    6 * ImGui::GetTextLineHeight()};
  const auto columnOf = [&](std::uint64_t step) {
    return (size.x - 1) * static_cast<float>(std::clamp(step, span.first, span.last) - span.first) /
           steps;
  };

  std::vector<Spread> columns(static_cast<std::size_t>(size.x) + 1);
  Spread all;
  std::string present = "not known";
  for (const Plot::Sample& sample : samples) {
    const float value = sample.values[static_cast<std::size_t>(model.plotted)];
    if (sample.step < span.first || sample.step > span.last || std::isnan(value)) continue;
    columns[static_cast<std::size_t>(columnOf(sample.step))].add(value);
    all.add(value);
    if (sample.step == now) present = numberText(value);
  }
  text(all.empty() ? "It is recorded from the next step on."
                   : present + ", from " + numberText(all.low) + " to " + numberText(all.high));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("curve", size);
  form.name("curve");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, ImGui::GetItemRectMax(), ImGui::GetColorU32(ImGuiCol_FrameBg));
  drawCurve(columns, all, corner, size.y);
  const float cursor = corner.x + columnOf(now);
  list.AddLine({cursor, corner.y}, {cursor, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_Text));
  if (!held || !ImGui::IsItemActive()) return;
  const float share = std::clamp((ImGui::GetMousePos().x - corner.x) / (size.x - 1), 0.0F, 1.0F);
  const std::uint64_t wanted =
      (std::min)(span.first + static_cast<std::uint64_t>(std::round(share * steps)), span.last);
  if (wanted != now || !model.paused) model.show(model.scrubTo(form.world, wanted));
}

}  // namespace

void drawPlots(Form& form) {
  if (chooseQuantity(form)) {
    plotSelection(form);
  } else {
    ImGui::TextDisabled("Select a body or a joint to plot it.");
  }
  plotStepTimes(form.model.session.monitor.stepMilliseconds);
}

}  // namespace keel::detail::panel
