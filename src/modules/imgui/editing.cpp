// Makes an entry's changes in the level and the simulation, or in neither.
#include <utility>

#include "model.hpp"
#include "stillness.hpp"

namespace keel::detail::panel {
namespace {

void takeBack(Stage& stage, std::span<const Change> changes) {
  for (std::size_t left = changes.size(); left > 0; --left) changes[left - 1].before(stage);
}

// Objects that are gone are passed over, unless all are.
Result<> makeAll(Stage& stage, std::span<const Change> changes) {
  Result<> outcome;
  std::size_t gone = 0;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    outcome = changes[at].after(stage);
    if (outcome.error().code == ErrorCode::StaleHandle) {
      ++gone;
    } else if (!outcome) {
      takeBack(stage, changes.first(at));
      return outcome;
    }
  }
  return gone == changes.size() ? outcome : Result<>();
}

Result<> makeIn(const Model& model, Stage& stage, std::span<const Change> changes) {
  if (!model.isAuthored(stage.world)) return makeAll(stage, changes);
  const Stillness still(stage.world);
  Result<> outcome = makeAll(stage, changes);
  still.restore(stage.made);
  return outcome;
}

// Returns what to tell the host. An object that the simulation has removed is still in the level.
std::optional<std::vector<PanelEdit>> make(Model& model, PhysicsWorld& world,
                                           const History::Entry& entry) {
  std::optional<Stage> level = entry.inLevel.empty() ? std::nullopt : model.level();
  if (level && !model.show(entry.levelAfter ? entry.levelAfter(*level)
                                            : makeIn(model, *level, entry.inLevel)))
    return {};
  Stage simulated = model.simulation(world);
  const Result<> set = makeIn(model, simulated, entry.inWorld);
  if (!(level && set.error().code == ErrorCode::StaleHandle) && !model.show(set)) {
    if (level)
      entry.levelBefore ? entry.levelBefore(*level)
                        : makeIn(model, *level, entry.reversed().inLevel);
    return {};
  }
  model.remember(simulated, entry);
  model.followSelection(world);
  if (!simulated.made.empty() || !level) return std::move(simulated.made);
  for (PanelEdit& edit : level->made) {
    edit.object = converted(edit.object, [&simulated](auto key) { return simulated.idOf(key); });
    edit.collider = simulated.idOf(edit.collider);
  }
  return std::move(level->made);
}

}  // namespace

std::optional<Stage> Model::level() {
  if (!session.level) return {};
  return Stage{*session.level, session.noAliases};
}

bool Model::isAuthored(const PhysicsWorld& world) const {
  return session.level && world.stepCount() == session.level->stepCount();
}

bool Model::show(const Result<>& outcome) {
  session.error = outcome.error().message;
  return outcome.ok();
}

void Model::report(const std::vector<PanelEdit>& made, PanelEditCause cause) const {
  if (!options.onEdit) return;
  for (PanelEdit edit : made) {
    edit.cause = cause;
    options.onEdit(edit);
  }
}

bool Model::edit(PhysicsWorld& world, History::Entry entry) {
  const std::optional<std::vector<PanelEdit>> made = make(*this, world, entry);
  if (!made) return false;
  session.history.add(std::move(entry), options.undoDepth);
  report(*made, PanelEditCause::Control);
  return true;
}

bool Model::editBoth(PhysicsWorld& world,
                     const std::function<std::vector<Change>(const Stage&)>& changesIn) {
  const std::optional<Stage> kept = level();
  return edit(world,
              {changesIn(simulation(world)), kept ? changesIn(*kept) : std::vector<Change>()});
}

bool Model::applyHistory(PhysicsWorld& world, PanelEditCause cause) {
  std::optional<std::vector<PanelEdit>> made;
  session.history.apply(cause, [&](const History::Entry& entry) {
    made = make(*this, world, entry);
    return made.has_value();
  });
  if (made) report(*made, cause);
  return made.has_value();
}

}  // namespace keel::detail::panel
