// The Objects tab: a searchable list, over the inspector of what is selected.
#include <algorithm>
#include <array>
#include <cfloat>
#include <utility>

#include "form.hpp"
#include "properties.hpp"

namespace keel::detail::panel {
namespace {

void drawKinds(Form& form) {
  constexpr std::array kNames{"Bodies", "Joints", "Materials", "Fields"};
  ObjectKind& listed = form.model.session.listed;
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (index > 0) ImGui::SameLine();
    if (ImGui::RadioButton(kNames[index], listed == static_cast<ObjectKind>(index)))
      listed = static_cast<ObjectKind>(index);
    form.name(kNames[index]);
  }
}

void reveal(Model::Session& session, std::span<const std::uint64_t> ids) {
  const PanelSelection wanted = session.selection;
  const std::uint64_t id =
      wanted.body.bits() | wanted.joint.bits() | wanted.material.bits() | wanted.field.bits();
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) return;
  const float top = static_cast<float>(found - ids.begin()) * ImGui::GetTextLineHeightWithSpacing();
  const float room = ImGui::GetWindowHeight() - 2 * ImGui::GetTextLineHeightWithSpacing();
  if (top < ImGui::GetScrollY() || top > ImGui::GetScrollY() + room)
    ImGui::SetScrollY((std::max)(0.0F, top - room / 2));
}

// Only the rows on screen are read from the world.
void drawList(Form& form) {
  Model::Session& session = form.model.session;
  session.list.update(form.world, session.listed, session.search);
  const std::span<const std::uint64_t> ids = session.list.ids();
  const ObjectKind kind = session.listed;
  if (ids.empty()) ImGui::TextDisabled("%s", session.list.searching() ? "Searching..." : "None");
  if (std::exchange(session.revealsSelection, false)) reveal(session, ids);

  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(ids.size()), ImGui::GetTextLineHeightWithSpacing());
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const PanelSelection object = selectionOf(kind, ids[static_cast<std::size_t>(row)]);
      ImGui::PushID(row);
      if (selectableText(labelOf(form.world, object), object == session.selection))
        form.model.select(object);
      form.name("list");
      ImGui::PopID();
    }
  }
}

void drawInspector(Form& form) {
  const PanelSelection object = form.model.session.selection;
  if (object == PanelSelection{}) return ImGui::TextDisabled("Select something to tune it.");
  if (!exists(form.world, object)) {
    const bool broke = object.joint && form.world.joint(object.joint).broken();
    return ImGui::TextDisabled("%s", broke ? "This joint has broken." : "This has been removed.");
  }

  // Give each selection its own ID, so that text being typed does not pass to the next selection.
  ImGui::PushID(static_cast<int>(slotOf(object.body) ^ slotOf(object.joint) ^
                                 slotOf(object.material) ^ slotOf(object.field)));
  if (object.body) inspectBody(form, object.body);
  if (object.joint) inspectJoint(form, object.joint);
  if (object.material) inspectMaterial(form, object.material);
  if (object.field) inspectField(form, object.field);
  ImGui::PopID();
}

}  // namespace

void drawObjects(Form& form) {
  drawKinds(form);
  ImGui::SetNextItemWidth(-FLT_MIN);
  form.editText("Search by name or #serial", form.model.session.search);
  form.name("search");
  const float height =
      (std::min)(ImGui::GetContentRegionAvail().y / 4, 8 * ImGui::GetTextLineHeightWithSpacing());
  if (ImGui::BeginChild("list", {0, (std::max)(height, ImGui::GetFrameHeight() * 2)}, true))
    drawList(form);
  ImGui::EndChild();
  if (ImGui::BeginChild("inspector")) drawInspector(form);
  ImGui::EndChild();
}

}  // namespace keel::detail::panel
