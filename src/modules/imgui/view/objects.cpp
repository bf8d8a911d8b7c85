// The Objects tab: the actions and a searchable list, over the inspector of what is selected.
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

void drawAddMenu(Form& form) {
  for (const NewObject& object : newObjectsFor(form.world, form.model.selectedBodies(form.world))) {
    const Unavailable lacking(object.unavailable);
    if (ImGui::Selectable(object.label)) form.model.show(form.model.addNew(form.world, object));
    form.name(object.label);
  }
}

void drawActions(Form& form) {
  Model& model = form.model;
  if (form.button("Add...")) ImGui::OpenPopup("add");
  if (ImGui::BeginPopup("add")) {
    drawAddMenu(form);
    ImGui::EndPopup();
  }
  const std::size_t count = model.session.selection.size();
  const bool isChosen = count > 0 && !model.selected().material;
  ImGui::SameLine();
  if (form.button("Duplicate", isChosen))
    model.show(model.duplicate(form.world, {model.selectedKeys()}));
  ImGui::SameLine();
  if (form.button("Delete", isChosen)) model.show(model.remove(form.world, {model.selectedKeys()}));
  if (count < 2) return;
  ImGui::SameLine();
  ImGui::TextDisabled("%s selected", std::to_string(count).c_str());
}

// Ctrl adds or takes away one row, and Shift selects the rows from the last one that was selected.
void clickRow(Model& model, std::span<const std::uint64_t> ids, std::size_t row) {
  const ObjectKind kind = model.session.listed;
  const PanelSelection object = selectionOf(kind, ids[row]);
  if (ImGui::GetIO().KeyCtrl) return model.toggle(object);
  std::vector<PanelSelection> range{object};
  for (std::size_t at = 0; ImGui::GetIO().KeyShift && at < ids.size(); ++at) {
    if (selectionOf(kind, ids[at]) != model.selected()) continue;
    range = {model.selected()};
    for (std::size_t each = (std::min)(at, row); each <= (std::max)(at, row); ++each)
      range.push_back(selectionOf(kind, ids[each]));
  }
  model.selectAll(range);
  model.session.revealsSelection = false;
}

void reveal(PanelSelection wanted, std::span<const std::uint64_t> ids) {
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
  if (std::exchange(session.revealsSelection, false)) reveal(form.model.selected(), ids);

  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(ids.size()), ImGui::GetTextLineHeightWithSpacing());
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const PanelSelection object = selectionOf(kind, ids[static_cast<std::size_t>(row)]);
      ImGui::PushID(row);
      if (selectableText(labelOf(form.world, object), form.model.isSelected(object)))
        clickRow(form.model, ids, static_cast<std::size_t>(row));
      form.name("list");
      ImGui::PopID();
    }
  }
}

void drawInspector(Form& form) {
  const PanelSelection object = form.model.selected();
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
  drawActions(form);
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
