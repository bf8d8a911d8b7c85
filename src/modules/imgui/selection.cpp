// Which objects are selected. The selection holds the simulation's ids.
#include <algorithm>
#include <set>
#include <utility>

#include "model.hpp"

namespace keel::detail::panel {

void Model::selectAll(std::span<const PanelSelection> wanted) {
  std::vector<PanelSelection> selection;
  std::set<std::pair<ObjectKind, std::uint64_t>> seen;
  for (const PanelSelection object : wanted) {
    const std::array ids{object.body.bits(), object.joint.bits(), object.material.bits(),
                         object.field.bits()};
    const auto first = std::ranges::find_if(ids, [](std::uint64_t id) { return id != 0; });
    const auto kind = static_cast<ObjectKind>(first - ids.begin());
    if (first == ids.end() || !seen.emplace(kind, *first).second) continue;
    if (selection.empty()) session.listed = kind;
    selection.push_back(selectionOf(kind, *first));
  }
  session.selection = std::move(selection);
  session.revealsSelection = !session.selection.empty();
  session.error.clear();
}

void Model::toggle(PanelSelection object) {
  std::vector<PanelSelection> selection = session.selection;
  if (std::erase(selection, object) == 0) selection.insert(selection.begin(), object);
  selectAll(selection);
}

bool Model::isSelected(PanelSelection object) const {
  return std::ranges::count(session.selection, object) > 0;
}

PanelSelection Model::selected() const {
  return session.selection.empty() ? PanelSelection{} : session.selection.front();
}

std::vector<PanelSelection> Model::selectedKeys() const {
  std::vector<PanelSelection> keys = session.selection;
  for (PanelSelection& key : keys)
    key = converted(key, [this](auto id) { return session.aliases.keyOf(id); });
  return keys;
}

std::vector<BodyId> Model::selectedBodies(PhysicsWorld& world) const {
  std::vector<BodyId> bodies;
  for (const PanelSelection object : session.selection) {
    if (world.body(object.body).valid()) bodies.push_back(object.body);
  }
  return bodies;
}

void Model::followSelection(PhysicsWorld& world) {
  const Aliases& aliases = session.aliases;
  for (PanelSelection& object : session.selection)
    object = converted(object, [&](auto id) { return aliases.idOf(world, aliases.keyOf(id)); });
}

}  // namespace keel::detail::panel
