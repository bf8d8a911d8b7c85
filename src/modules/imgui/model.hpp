// The state behind a TuningPanel. Nothing here uses Dear ImGui: only view/ does, and the host
// compiles that.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history.hpp"
#include "keel/imgui/tuning_panel.hpp"
#include "monitor.hpp"
#include "new_objects.hpp"
#include "object_list.hpp"
#include "plot.hpp"
#include "timeline.hpp"
#include "viewport.hpp"

namespace keel::detail::panel {

/// What the user must answer before something is lost.
struct Question {
  std::string text;
  bool isAboutSaving{};  ///< Otherwise it is about edits that are not saved.
  std::function<void()> then;
};

/// An edit that going back to `step`, or to one before it, makes again.
struct LastingEdit {
  PanelEdit what;
  std::uint64_t step{};
  Setter set;
};

struct Model {
  Stage simulation(PhysicsWorld& world) { return {world, session.aliases}; }
  std::optional<Stage> level();

  /// Whether the world is the level, or a simulation of it that has not begun.
  bool isAuthored(const PhysicsWorld& world) const;

  // In editing.cpp.

  /// Makes the entry's changes, and records and reports them or shows the refusal. Returns whether
  /// it did.
  bool edit(PhysicsWorld& world, History::Entry entry);

  /// Makes an entry of the changes that `changesIn(const Stage&)` returns for each world.
  bool editBoth(PhysicsWorld& world,
                const std::function<std::vector<Change>(const Stage&)>& changesIn);
  bool applyHistory(PhysicsWorld& world, PanelEditCause cause);
  void report(const std::vector<PanelEdit>& made, PanelEditCause cause) const;

  /// Shows the outcome's error, or clears the error on success. Returns whether the outcome
  /// succeeded.
  bool show(const Result<>& outcome);

  // In selection.cpp.
  void select(PanelSelection wanted) { selectAll({&wanted, 1}); }
  void selectAll(std::span<const PanelSelection> wanted);
  void toggle(PanelSelection object);
  bool isSelected(PanelSelection object) const;
  PanelSelection selected() const;  ///< The one that the inspector shows, or none.
  std::vector<PanelSelection> selectedKeys() const;
  std::vector<BodyId> selectedBodies(PhysicsWorld& world) const;  ///< Those that exist.

  /// Keeps the same objects selected, where they have come back under other ids.
  void followSelection(PhysicsWorld& world);

  // In authoring.cpp.

  /// Adds parts to the simulation, and any others of the same structure to the level. Returns the
  /// first new object.
  Result<PanelSelection> create(PhysicsWorld& world, Parts simulated, Parts authored);
  Result<> addNew(PhysicsWorld& world, const NewObject& object);
  Result<> duplicate(PhysicsWorld& world, const Chosen& chosen);
  Result<> remove(PhysicsWorld& world, const Chosen& chosen);

  // In play_mode.cpp: going back, and what passes between the simulation and the level.
  Result<> scrubTo(PhysicsWorld& world, std::uint64_t step);
  Result<> stop(PhysicsWorld& world);
  void keepPoses(PhysicsWorld& world);

  /// Notes an entry that has just been made, for going back and for `unsaved`.
  void remember(const Stage& simulated, const History::Entry& made);

  // In saving.cpp.

  /// Saves, or first asks if `PanelOptions::beforeSave` has a new question. Then it calls `then`,
  /// if there is one.
  void save(PhysicsWorld& world, std::function<void()> then = {},
            std::string_view acceptedLoss = {});
  void confirmLeaving(const char* question, std::function<void()> then);
  void askToReload(const char* question);

  /// Notices a change of the file, and reloads if that is wanted. The world may then be another.
  void reloadIfDue();

  float gridIn(const PhysicsWorld& world) const { return grid.value_or(world.fromSiLength(0.25F)); }

  PanelOptions options;
  std::shared_ptr<DiagnosticLog> diagnostics{std::make_shared<DiagnosticLog>()};
  EnumSet<DebugLayer> layers{DebugDrawOptions{}.layers};
  bool paused{}, stepWanted{}, recordsTimeline{true};
  float timeScale{1};
  Tool tool{};
  bool snaps{};
  std::optional<float> grid{};
  float angleStep{kPi / 12};
  Quantity plotted{};
  std::string_view hovered{};
  int hoveredFrame{-1}, keysFrame{-1};  ///< ImGui's frames, since two calls may draw in one.

  // The state that belongs to one world, which `TuningPanel::clear` resets.
  struct Session {
    std::vector<PanelSelection> selection;  ///< The one that was selected last comes first.
    bool revealsSelection{};
    ObjectKind listed{};
    std::string search;
    ObjectList list;
    History history;
    Aliases aliases, noAliases;
    Timeline timeline;
    Monitor monitor;
    Plot plot;
    Viewport viewport;
    std::optional<std::uint64_t> notedStep;
    std::string error;
    std::string fileError;  ///< Why the last reload failed, until one works or the file is saved.
    bool unsaved{}, isReloadDue{};
    std::optional<PhysicsWorld> level;
    std::vector<LastingEdit> lastingEdits;
    std::optional<Question> question;
  } session{};
};

}  // namespace keel::detail::panel
