// TuningPanel::drawView: the tools, and what is drawn over the host's view.
#include <array>

#include "form.hpp"

namespace keel {
namespace detail::panel {
namespace {

void drawTools(Form& form) {
  constexpr std::array kNames{"Pull", "Move", "Turn", "Resize"};
  constexpr std::array kKeys{"Q", "W", "E", "R"};
  Model& model = form.model;
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (ImGui::RadioButton(kNames[index], model.tool == static_cast<Tool>(index)))
      model.tool = static_cast<Tool>(index);
    form.name(kNames[index]);
    tooltip(kKeys[index]);
    ImGui::SameLine();
  }
  ImGui::Checkbox("Snap", &model.snaps);
  form.name("Snap");
  tooltip("Hold Ctrl to do the opposite");

  ImGui::PushItemWidth(ImGui::CalcTextSize("0.0625").x + ImGui::GetFrameHeight());
  ImGui::SameLine();
  if (float grid = model.gridIn(form.world);
      ImGui::DragFloat("##grid", &grid, 0.01F * form.meter, 0.001F * form.meter, 100 * form.meter,
                       "%.4g", ImGuiSliderFlags_AlwaysClamp))
    model.grid = grid;
  form.name("grid");
  ImGui::SameLine();
  if (float degrees = model.angleStep * kDegrees.displayScale; ImGui::DragFloat(
          "##angle", &degrees, 0.25F, 0.1F, 180, kDegrees.format, ImGuiSliderFlags_AlwaysClamp))
    model.angleStep = degrees / kDegrees.displayScale;
  form.name("angle step");
  ImGui::PopItemWidth();
}

void drawStroke(const Stroke& stroke) {
  std::vector<ImVec2> points;
  points.reserve(stroke.pixels.size());
  for (const Vec3 pixel : stroke.pixels) points.emplace_back(pixel.x, pixel.y);
  const ImU32 color = IM_COL32(stroke.color.r, stroke.color.g, stroke.color.b, stroke.color.a);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (stroke.width == 0)
    return list.AddConvexPolyFilled(points.data(), static_cast<int>(points.size()), color);
  for (std::size_t at = 1; at < points.size(); ++at)
    list.AddLine(points[at - 1], points[at], color, stroke.width);
}

// Reads the pointer over the item that was drawn last.
Pointer pointerOverItem(const Model& model, const PhysicsWorld& world) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 at = ImGui::IsMousePosValid() ? io.MousePos : io.MouseClickedPos[0];
  Pointer pointer{.pixel = {at.x, at.y},
                  .isOver = ImGui::IsItemHovered(),
                  .isHeld = ImGui::IsItemActive(),
                  .extends = io.KeyShift,
                  .cancels = isKeyPressed(ImGuiKey_Escape)};
  if (model.snaps != io.KeyCtrl) pointer.snap = Snap{model.gridIn(world), model.angleStep};
  return pointer;
}

}  // namespace
}  // namespace detail::panel

bool TuningPanel::drawView(PhysicsWorld& world, const PanelCamera& camera) {
  namespace panel = detail::panel;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  const panel::Projection view(camera, {corner.x, corner.y}, {size.x, size.y});
  if (world.disposed() || !view.isUsable()) return false;

  ImGui::PushID("keel view");
  panel::Form form(*model_, world);
  const float inset = ImGui::GetFontSize() * 0.75F;
  ImGui::SetCursorScreenPos({corner.x + inset, corner.y + inset});
  ImGui::BeginGroup();
  panel::drawTools(form);
  ImGui::EndGroup();
  const bool isOverTools = ImGui::IsItemHovered();

  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton("view", size);
  panel::Pointer pointer = panel::pointerOverItem(*model_, world);
  pointer.isOver = pointer.isOver && !isOverTools;
  ImGui::GetWindowDrawList()->PushClipRect(corner, ImGui::GetItemRectMax(), true);
  for (const panel::Stroke& stroke : model_->session.viewport.update(*model_, world, view, pointer))
    panel::drawStroke(stroke);
  ImGui::GetWindowDrawList()->PopClipRect();
  ImGui::PopID();

  if (pointer.isOver) panel::useToolKeys(*model_);
  panel::useEditingKeys(*model_, world);
  if (!ImGui::IsAnyItemActive()) model_->session.history.endGesture();
  return pointer.isOver;
}

}  // namespace keel
