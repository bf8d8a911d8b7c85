#include "form.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <utility>

#include "../decimals.hpp"

namespace keel::detail::panel {
namespace {

bool isHovered() { return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled); }

// Draws text over an item that was drawn with no label, since a label would stop at "##".
void overlay(std::string_view shown, ImVec2 corner, float right) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 at{corner.x + padding.x, corner.y + padding.y};
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->PushClipRect(at, {right, at.y + ImGui::GetFontSize() * 2}, true);
  list->AddText(at, ImGui::GetColorU32(ImGuiCol_Text), shown.data(), shown.data() + shown.size());
  list->PopClipRect();
}

int growString(ImGuiInputTextCallbackData* data) {
  auto& value = *static_cast<std::string*>(data->UserData);
  value.resize(static_cast<std::size_t>(data->BufTextLen));
  data->Buf = value.data();
  return 0;
}

}  // namespace

std::string numberText(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.4g", value);
  return digits.data();
}

void text(std::string_view shown) {
  ImGui::Text("%.*s", static_cast<int>(shown.size()), shown.data());
}

void wrappedText(std::string_view shown, ImVec4 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos();
  text(shown);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void tooltip(std::string_view shown) {
  if (isHovered()) ImGui::SetTooltip("%.*s", static_cast<int>(shown.size()), shown.data());
}

bool selectableText(std::string_view shown, bool selected, bool enabled) {
  const ImVec2 at = ImGui::GetCursorPos();
  const bool chosen =
      ImGui::Selectable("##row", selected, enabled ? 0 : ImGuiSelectableFlags_Disabled);
  ImGui::SameLine();
  ImGui::SetCursorPosX(at.x);
  ImGui::BeginDisabled(!enabled);
  text(shown);
  ImGui::EndDisabled();
  return chosen;
}

Unavailable::Unavailable(std::string reason) : reason_(std::move(reason)) {
  if (reason_.empty()) return;
  ImGui::BeginGroup();
  ImGui::BeginDisabled();
}

Unavailable::~Unavailable() {
  if (reason_.empty()) return;
  ImGui::EndDisabled();
  ImGui::EndGroup();
  tooltip(reason_);
}

Form::Form(Model& panel, PhysicsWorld& edited)
    : model(panel),
      world(edited),
      can(world.capabilities()),
      planar(world.options().dimension == Dimension::Two),
      meter(world.fromSiLength(1)),
      kilogram(world.fromSiMass(1)),
      unitDensity(kilogram / (meter * meter * (planar ? 1 : meter))),
      distance{0.01F * meter},
      size{0.005F * meter, 0.005F * meter},

      labelEnd_(ImGui::GetCursorScreenPos().x +
                (std::min)(ImGui::CalcTextSize("ccdPredictionDistance ").x,
                           ImGui::GetContentRegionAvail().x * 0.45F)) {
  if (std::exchange(model.hoveredFrame, ImGui::GetFrameCount()) != ImGui::GetFrameCount())
    model.hovered = {};
}

Form::Row::Row(Form& form, const char* label) : form_(form), label_(label) {
  ImGui::PushID(label);
  ImGui::AlignTextToFramePadding();
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(start, {form.labelEnd_ - 2, FLT_MAX}, true);
  text(label);
  ImGui::PopClipRect();
  ImGui::SameLine();
  ImGui::SetCursorScreenPos({form.labelEnd_, start.y});
  ImGui::BeginGroup();
  ImGui::PushItemWidth(-FLT_MIN);
}

Form::Row::~Row() {
  ImGui::PopItemWidth();
  ImGui::EndGroup();
  form_.name(label_);
  ImGui::PopID();
}

Form::Nested::Nested(const char* label) {
  ImGui::PushID(label);
  ImGui::Indent(ImGui::GetFontSize() * 0.7F);
}

Form::Nested::~Nested() {
  ImGui::Unindent(ImGui::GetFontSize() * 0.7F);
  ImGui::PopID();
}

void Form::name(const char* label) {
  if (isHovered()) model.hovered = label;
}

bool Form::button(const char* label, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  name(label);
  return pressed;
}

void Form::fact(const char* label, std::string_view value) {
  const Row row(*this, label);
  ImGui::AlignTextToFramePadding();
  text(value);
}

void Form::link(const char* label, PanelSelection object) {
  const Row row(*this, label);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  if (ImGui::Button("##link", {-FLT_MIN, 0})) model.select(object);
  overlay(labelOf(world, object), at, ImGui::GetItemRectMax().x);
}

std::string Form::unless(bool has, std::string_view what) const {
  return has ? ""
             : "The " + std::string(world.adapter().name()) + " adapter has no " +
                   std::string(what) + ".";
}

// Only what the user changed is converted back, so the rest keeps its bits.
bool Form::numbers(std::span<float> values, const Drag& drag) {
  std::array<float, 3> before{};
  float largest = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    before[at] = values[at] * drag.displayScale;
    largest = (std::max)(largest, std::abs(before[at]));
  }
  std::array<float, 3> shown = before;
  const float low = (std::max)(drag.low * drag.displayScale, -FLT_MAX);
  const float high = (std::min)(drag.high * drag.displayScale, FLT_MAX);
  const float step = drag.low >= 0 ? (std::max)(drag.step, largest / 200) : drag.step;
  ImGui::DragScalarN("##value", ImGuiDataType_Float, shown.data(), static_cast<int>(values.size()),
                     step, &low, &high, drag.format, ImGuiSliderFlags_NoRoundToFormat);
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (shown[at] == before[at]) continue;
    const bool isDragged = ImGui::IsMouseDragging(ImGuiMouseButton_Left, 0);
    const float tidy = std::clamp(shortestNear(shown[at], step / 20), low, high);
    values[at] = (isDragged ? tidy : shown[at]) / drag.displayScale;
  }
  return shown != before;
}

bool Form::edit(const char* label, bool& value) {
  const Row row(*this, label);
  return ImGui::Checkbox("##value", &value);
}

bool Form::editText(const char* hint, std::string& value) {
  return ImGui::InputTextWithHint("##text", hint, value.data(), value.capacity() + 1,
                                  ImGuiInputTextFlags_CallbackResize, growString, &value);
}

bool Form::edit(const char* label, std::string& value) {
  const Row row(*this, label);
  return editText("", value);
}

bool Form::edit(const char* label, std::uint64_t& value) {
  const Row row(*this, label);
  return ImGui::InputScalar("##value", ImGuiDataType_U64, &value);
}

bool Form::editBits(const char* label, std::uint64_t& value) {
  const Row row(*this, label);
  return ImGui::InputScalar("##value", ImGuiDataType_U64, &value, nullptr, nullptr, "%llX",
                            ImGuiInputTextFlags_CharsHexadecimal);
}

bool Form::edit(const char* label, float& value, const Drag& drag) {
  const Row row(*this, label);
  return numbers({&value, 1}, drag);
}

bool Form::edit(const char* label, Vec3& value, const Drag& drag) {
  const Row row(*this, label);
  return vector(value, drag);
}

bool Form::vector(Vec3& value, const Drag& drag) {
  std::array axes{value.x, value.y, value.z};
  const bool changed = numbers(std::span(axes).first(planar ? 2 : 3), drag);
  value = {axes[0], axes[1], axes[2]};
  return changed;
}

bool Form::editSpin(const char* label, Vec3& value, const Drag& drag) {
  return planar ? edit(label, value.z, drag) : edit(label, value, drag);
}

// A rotation is edited as an axis times its angle, which unlike Euler angles has no gimbal lock.
bool Form::edit(const char* label, Quat& value) {
  Vec3 turn = rotationBetween({}, normalized(value));
  if (!editSpin(label, turn, kDegrees)) return false;
  value = turn == Vec3{} ? Quat{} : Quat::fromAxisAngle(normalized(turn), length(turn));
  return true;
}

bool Form::edit(const char* label, Pose& value) {
  const bool moved = edit(label, value.position, distance);
  const Nested nested(label);
  return edit("rotation", value.rotation) || moved;
}

bool Form::edit(const char* label, Filter& value) {
  ImGui::PushID(label);
  const bool regrouped = editBits("groups", value.groups);
  const bool masked = editBits("mask", value.mask);
  ImGui::PopID();
  return regrouped || masked;
}

bool Form::editLocks(const char* label, AxisLocks& value, bool turning) {
  const Row row(*this, label);
  const AxisLocks before = value;
  if (!planar || !turning) {
    ImGui::Checkbox("x", &value.x);
    ImGui::SameLine();
    ImGui::Checkbox("y", &value.y);
  }
  if (!planar) ImGui::SameLine();
  if (!planar || turning) ImGui::Checkbox("z", &value.z);
  return value != before;
}

bool Form::choose(const char* label, std::size_t& index, std::span<const Choice> choices) {
  const Row row(*this, label);
  const std::size_t before = index;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float right = at.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight();
  if (ImGui::BeginCombo("##value", "")) {
    for (std::size_t each = 0; each < choices.size(); ++each) {
      ImGui::PushID(static_cast<int>(each));
      const std::string& unavailable = choices[each].unavailable;
      if (selectableText(choices[each].name, each == before, unavailable.empty())) index = each;
      if (!unavailable.empty()) tooltip(unavailable);
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  if (before < choices.size()) overlay(choices[before].name, at, right);
  return index != before;
}

// Dragging a value that is omitted sets it.
template <class T, class F>
bool Form::authored(const char* label, std::optional<T>& value, T otherwise, const char* why,
                    F&& editValue) {
  const Row row(*this, label);
  bool set = value.has_value();
  T shown = value.value_or(otherwise);
  const float mark = ImGui::CalcTextSize("derived").x + ImGui::GetFrameHeight() / 2;
  ImGui::PushItemWidth(-mark - ImGui::GetStyle().ItemSpacing.x);
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetStyleColorVec4(set ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  ImGui::BeginGroup();
  const bool dragged = editValue(shown);
  ImGui::EndGroup();
  ImGui::PopStyleColor();
  ImGui::PopItemWidth();

  ImGui::SameLine();
  ImGui::PushID("authored");
  if (!set) ImGui::PushStyleColor(ImGuiCol_Button, ImVec4{});
  const bool toggled = ImGui::Button(set ? "reset" : why, {-FLT_MIN, 0});
  if (!set) ImGui::PopStyleColor();
  ImGui::PopID();
  set = dragged || set != toggled;
  value = set ? std::optional(shown) : std::nullopt;
  return dragged || toggled;
}

bool Form::edit(const char* label, std::optional<float>& value, float otherwise, const char* why,
                const Drag& drag) {
  return authored(label, value, otherwise, why, [&](float& shown) {
    return numbers({&shown, 1}, drag);
  });
}

bool Form::edit(const char* label, std::optional<Vec3>& value, Vec3 otherwise, const char* why,
                const Drag& drag) {
  return authored(label, value, otherwise, why, [&](Vec3& shown) { return vector(shown, drag); });
}

// The matrix is symmetric, so it is shown as its diagonal and then its three products.
bool Form::edit(const char* label, std::optional<Mat3>& value, const Mat3& otherwise,
                const char* why) {
  const float least = 1e-3F * kilogram * meter * meter;
  return authored(label, value, otherwise, why, [&](Mat3& shown) {
    auto& m = shown.m;
    if (planar) return numbers({&m[2][2], 1}, {least, least / 1000});
    std::array moments{m[0][0], m[1][1], m[2][2]};
    std::array products{m[0][1], m[0][2], m[1][2]};
    const bool changed = numbers(moments, {least, least / 1000});
    ImGui::PushID("products");
    const bool skewed = numbers(products, {least});
    ImGui::PopID();
    shown = {{{moments[0], products[0], products[1]},
              {products[0], moments[1], products[2]},
              {products[1], products[2], moments[2]}}};
    return changed || skewed;
  });
}

}  // namespace keel::detail::panel
